package provision.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.diagnostic.Finding;

/** Builds a cluster or brings it in line: {@code up}, and the commands that run or look at a part of it. */
public final class Up implements Procedure {
    public static final Procedure PROCEDURE = new Up();

    private Up() {}

    @Override
    public String name() {
        return "up";
    }

    @Override
    public boolean founds() {
        return true;
    }

    /** An older version more often means an older inventory than a wish to go back. */
    @Override
    public Optional<String> question(Site site, List<Finding> preflight) {
        return Stream.concat(
                        listed(preflight, "version-older")
                                .map(steps -> "The inventory has older versions than the cluster runs: " + steps + ".")
                                .stream(),
                        listed(preflight, "node-drain")
                                .map(reasons -> "Nodes are drained, each in its turn: " + reasons + ".")
                                .stream())
                .reduce((first, next) -> first + "\n" + next);
    }

    private static Optional<String> listed(List<Finding> findings, String id) {
        return findings.stream()
                .filter(finding -> finding.id().equals(id) && !finding.waived())
                .map(Finding::message)
                .distinct()
                .reduce((first, next) -> first + "; " + next);
    }
}
