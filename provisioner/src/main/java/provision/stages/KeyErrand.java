package provision.stages;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.checks.UnfinishedRotation;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Layout;
import provision.plan.Check;
import provision.plan.Inspection;
import provision.plan.Machine;
import provision.plan.Site;

/** A procedure for which one control-plane host that holds the cluster's keys is enough. It takes no lock. */
public abstract class KeyErrand implements Inspection {
    @Override
    public List<Check> preflight(List<Check> usual) {
        return Stream.concat(Stream.of(new KeysHeld(), new UnfinishedRotation()), checks().stream())
                .toList();
    }

    /** Its own. */
    protected List<Check> checks() {
        return List.of();
    }

    @Override
    public List<Finding> review(Site site, List<Finding> surveyed) {
        if (site.with(Role.CONTROL_PLANE).isEmpty()) {
            return surveyed;
        }
        boolean setUp = site.with(Role.CONTROL_PLANE).stream()
                .anyMatch(host -> host.record().isPresent());
        return setUp ? site.excusingAbsent(surveyed) : surveyed;
    }

    /** The survey makes up keys for hosts that have none, and credentials from those would open nothing. */
    private static final class KeysHeld implements Check {
        private static final Probe<FileState> AUTHORITY = FileState.withContent(Layout.certificate(Layout.CA));

        @Override
        public List<Round> rounds() {
            return List.of((site, seen) -> site.with(Role.CONTROL_PLANE).stream()
                    .collect(Collectors.toMap(Machine::name, host -> List.<Probe<?>>of(AUTHORITY))));
        }

        @Override
        public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
            List<Machine> reached = site.with(Role.CONTROL_PLANE);
            String ours = site.trust().cluster().credential().certificate().strip();
            if (reached.isEmpty()
                    || site.trust().rotation().isPresent()
                    || seen.values().stream()
                            .map(answers -> answers.get(AUTHORITY))
                            .anyMatch(file -> file.is(
                                    held -> held.content().reveal().strip().equals(ours)))) {
                return List.of();
            }
            return List.of(Finding.error("kubeconfig-no-cluster", "the hosts hold no cluster of provision's")
                    .seen("the cluster's keys are not in " + Layout.PKI + " on "
                            + reached.stream().map(Machine::name).collect(Collectors.joining(", ")))
                    .fix(
                            "check the inventory's addresses; to build the cluster, run `up`, which writes the kubeconfig too")
                    .then("provision up"));
        }
    }
}
