package provision.checks;

import java.util.List;
import provision.plan.Check;

/** The binary family of preflight checks. */
final class BinaryChecks {
    private BinaryChecks() {}

    static List<Check> all() {
        return List.of(
                new ArtifactsPresent(),
                new BinaryChecksums(),
                new BinaryFit(),
                new BinaryVersions(),
                new VersionSkew(),
                new VersionLife());
    }
}
