package provision.checks;

import java.util.List;
import provision.plan.Check;

/** The host family of preflight checks. */
final class HostChecks {
    private HostChecks() {}

    static List<Check> all() {
        return List.of();
    }
}
