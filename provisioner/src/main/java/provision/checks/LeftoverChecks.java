package provision.checks;

import java.util.List;
import provision.plan.Check;

/** The leftover family of preflight checks. */
final class LeftoverChecks {
    private LeftoverChecks() {}

    static List<Check> all() {
        return List.of(
                new PortsFree(),
                new ForeignServices(),
                new RuntimeSettings(),
                new EtcdLeftovers(),
                new CniLeftovers(),
                new UnfinishedRestore());
    }
}
