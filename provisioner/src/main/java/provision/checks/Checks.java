package provision.checks;

import java.util.List;
import provision.plan.Check;

/** The checks of preflight. */
public final class Checks {
    private Checks() {}

    public static List<Check> preflight() {
        return List.of(new ArtifactsPresent(), new RunningCluster(), new ComponentFlags());
    }
}
