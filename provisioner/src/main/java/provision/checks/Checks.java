package provision.checks;

import java.util.List;
import java.util.stream.Stream;
import provision.checks.flags.ComponentFlags;
import provision.plan.Check;

/** The checks of preflight. */
public final class Checks {
    private Checks() {}

    public static List<Check> preflight() {
        return Stream.of(
                        HostChecks.all(),
                        BinaryChecks.all(),
                        LeftoverChecks.all(),
                        NetworkChecks.all(),
                        List.of(
                                new RunningCluster(),
                                new EncryptionKeys(),
                                new EtcdMembership(),
                                new VersionChange(),
                                new ComponentFlags()))
                .<Check>flatMap(List::stream)
                .toList();
    }
}
