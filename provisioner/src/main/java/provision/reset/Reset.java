package provision.reset;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import provision.checks.Membership;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Procedure;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;

/** Takes the cluster off the hosts within the limit. */
public final class Reset implements Procedure {
    /** The name of the command and of its one stage, by which the journal's history knows a reset. */
    private static final String NAME = "reset";

    /** What the survey says of keys and owners. A reset needs no keys, and {@link Belonging} judges the owners. */
    private static final Set<String> BESIDE_THE_POINT =
            Set.of("cluster-keys", "control-plane-unreachable", "cluster-foreign", "etcd-data-foreign");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        return List.of(StageSpec.of(NAME, "Removes what provision installed", Role.ALL, Wipe::of));
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(new Belonging(), new Survivors());
    }

    /** Where every host is wiped, it does not matter which is which. */
    @Override
    public boolean mends(Site site, Finding disagreement) {
        return disagreement.id().equals(Membership.MISNAMED)
                && site.targets().size() == site.cluster().nodes().size();
    }

    @Override
    public Binaries binaries() {
        return Binaries.NONE;
    }

    @Override
    public List<Finding> review(Site site, List<Finding> surveyed) {
        return surveyed.stream()
                .filter(finding -> !BESIDE_THE_POINT.contains(finding.id()))
                .toList();
    }

    @Override
    public Optional<String> question(Site site, List<Finding> preflight) {
        List<Machine> hosts = site.targeted();
        boolean data = hosts.stream().anyMatch(host -> host.is(Role.ETCD))
                && site.cluster().with(Role.ETCD).stream()
                        .allMatch(node -> site.targets().contains(node.name()));
        return Optional.of("This ends every pod and removes what provision installed on "
                + String.join(", ", hosts.stream().map(Machine::name).toList()) + "."
                + (data
                        ? "\nThe cluster's objects and keys are then gone, with the backups on these hosts. `provision backup` saves them first."
                        : ""));
    }
}
