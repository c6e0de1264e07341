package provision.upgrade;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.backup.HostBackups;
import provision.checks.VersionChange;
import provision.diagnostic.Finding;
import provision.plan.Check;
import provision.plan.Procedure;
import provision.plan.Site;
import provision.plan.Stage;

/**
 * Takes a running cluster to the versions that the inventory gives, and where it gives none a step towards the
 * defaults. One instance serves one run.
 */
public final class Upgrade implements Procedure {
    private final Readiness readiness = new Readiness();
    private final HostBackups backups;

    public Upgrade(HostBackups backups) {
        this.backups = backups;
    }

    @Override
    public String name() {
        return "upgrade";
    }

    @Override
    public boolean advancesVersions() {
        return true;
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return Stream.concat(usual.stream().filter(check -> !(check instanceof VersionChange)), Stream.of(readiness))
                .toList();
    }

    @Override
    public Optional<String> question(Site site, List<Finding> preflight) {
        return readiness.assessment().due()
                ? Optional.of("This restarts the services that are listed above, one host at a time.")
                : Optional.empty();
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {

        return new Phases(playbook, readiness::assessment, backups).all();
    }

    /** What to tell the operator after a run that passed. */
    public String conclusion() {
        Assessment assessment = readiness.assessment();
        List<String> behind = assessment.behind();
        String outcome = !assessment.due()
                ? "Nothing to upgrade."
                : behind.isEmpty()
                        ? "The upgrade is complete."
                        : "Still on another version, outside --limit: " + String.join(", ", behind) + ".";
        return Stream.concat(Stream.of(outcome), assessment.nextSteps().stream())
                .collect(Collectors.joining("\n"));
    }
}
