package provision.plan;

import java.util.List;
import java.util.Optional;
import provision.diagnostic.Finding;

/** {@link Procedure#UP}. */
final class Up implements Procedure {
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
        return preflight.stream()
                .filter(finding -> finding.id().equals("version-older") && !finding.waived())
                .map(Finding::message)
                .distinct()
                .reduce((first, next) -> first + "; " + next)
                .map(steps -> "The inventory has older versions than the cluster runs: " + steps + ".");
    }
}
