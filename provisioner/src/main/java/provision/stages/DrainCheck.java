package provision.stages;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import provision.checks.flags.RunningSettings;
import provision.components.DaemonSettings;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Before nodes are drained for a rollout, the budgets that would block that, and the pods that would lose something. */
public record DrainCheck(Selection drained) implements Check {
    /** Those that {@code up} drains for their settings, by what {@link RunningSettings} has asked. */
    public static final DrainCheck FOR_SETTINGS =
            new DrainCheck((site, host, seen) -> DaemonSettings.probes(host, Kubelet.DAEMON).stream()
                            .noneMatch(probe -> seen.get(probe).isUnknown())
                    && RunningSettings.needDrain(site, host, seen));

    /** Whether a node will be drained. */
    @FunctionalInterface
    public interface Selection {
        boolean test(Site site, Machine host, Observations seen);
    }

    private List<Machine> nodes(Site site, Map<String, Observations> seen) {
        return site.targeted().stream()
                .filter(host -> RollingNode.hasServed(host) && drained.test(site, host, host.answers(seen)))
                .toList();
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> nodes(site, seen).stream()
                .limit(1)
                .collect(Collectors.toMap(Machine::name, host -> Drain.obstacleProbes())));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Machine> nodes = nodes(site, seen);
        return nodes.isEmpty()
                ? List.of()
                : Drain.obstacles(
                        nodes.stream().map(host -> host.node().nodeName()).collect(Collectors.toSet()),
                        Drain.Purpose.ROLLOUT,
                        nodes.get(0).answers(seen));
    }
}
