package provision.stages;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.DisruptionBudget;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Tenant;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/**
 * Moves the pods off a node, through the API alone, so the node's host need not be reached. Our cordon is marked on
 * the Node in the same write, which is how a later run tells it from the operator's.
 *
 * @param node the Node's name; where there is no such Node, there is nothing to do
 */
public record Drain(String node, Purpose purpose) {
    static final String MARK = KubeNode.CORDONED_BY;

    /** Why a node is drained. */
    public enum Purpose {
        /** The node comes back, so a pod that nothing would make anew stays where it is. */
        UPGRADE("upgrade"),
        /** Likewise: for a reboot, or for a setting that pods cannot stay through. */
        ROLLOUT("rollout"),
        REMOVAL("remove-node");

        private final String command;

        Purpose(String command) {
            this.command = command;
        }

        boolean evicts(Tenant pod) {
            return pod.movable() && (this == REMOVAL || !pod.controller().isEmpty());
        }
    }

    public static Drain forRollout(Machine host) {
        return new Drain(host.node().nodeName(), Purpose.ROLLOUT);
    }

    /** What {@link #obstacles} reads. Ask on any one host: they go to the API. */
    public static List<Probe<?>> obstacleProbes() {
        return List.of(Kubectl.nodes(), Tenant.all(), DisruptionBudget.all());
    }

    /** For preflight: the budgets that would block a drain of those Nodes, and the pods that would lose something. */
    public static List<Finding> obstacles(Set<String> nodes, Purpose purpose, Observations seen) {
        return DrainObstacles.find(nodes, purpose, seen);
    }

    /**
     * Cordons the node and evicts its pods. The pods of a node that is not Ready are not waited for.
     *
     * @param host any host that was reached
     */
    public Work evacuate(Site site, Machine host) {
        Probe<List<Tenant>> tenants = Tenant.on(node);
        return withNode(
                "drain node " + node,
                live -> (cordoned(live) ? Work.NONE : Work.NONE.change(host, patch("cordon", true, purpose.command)))
                        .then("drain node " + node, tenants, seen -> {
                            List<Tenant> pods = seen.known(tenants, "the pods on node " + node).stream()
                                    .flatMap(List::stream)
                                    .filter(purpose::evicts)
                                    .toList();
                            String titles = pods.stream().map(Tenant::title).collect(Collectors.joining(", "));
                            return pods.isEmpty()
                                    ? Work.NONE
                                    : Work.NONE.act(
                                            "evict from node " + node + ": " + titles,
                                            new DnsHandover(new Eviction(node, pods, host, site.clock())));
                        }));
    }

    /** Lifts the cordon, if it is the one that this purpose set. */
    public Work release(Machine host) {
        return withNode(
                "uncordon node " + node,
                live -> marks(live) ? Work.NONE.change(host, patch("uncordon", null, null)) : Work.NONE);
    }

    /** Lifts the cordon that {@link #evacuate} has set. Unlike {@link #release}, a dry run shows it. */
    public Work releaseAfterEvacuation(Machine host) {
        return withNode(
                "uncordon node " + node,
                live -> cordoned(live) && !marks(live)
                        ? Work.NONE
                        : Work.NONE.change(host, patch("uncordon", null, null)));
    }

    /** Whether a run with this purpose has cordoned the Node, and has yet to release it. */
    public boolean marks(KubeNode live) {
        return live.annotation(MARK).equals(purpose.command);
    }

    public static boolean cordoned(KubeNode live) {
        return live.json().at("/spec/unschedulable").asBoolean();
    }

    private Work withNode(String description, Function<KubeNode, Work> next) {
        Probe<KubeNode> probe = Kubectl.node(node);
        return Work.NONE.then(description, List.of(probe), seen -> {
            Optional<KubeNode> live = seen.get(probe).reason().contains("(NotFound)")
                    ? Optional.empty()
                    : seen.known(probe, "node " + node);
            return live.map(next).orElse(Work.NONE);
        });
    }

    /** In a merge patch, null removes the field. */
    private Change patch(String verb, @Nullable Boolean unschedulable, @Nullable String mark) {
        String patch = Documents.json(Map.of(
                "metadata", Map.of("annotations", Collections.singletonMap(MARK, mark)),
                "spec", Collections.singletonMap("unschedulable", unschedulable)));
        return Change.of(
                        verb + " node " + node,
                        Script.of("kubectl-change", "patch", "node", node, "--type=merge", "--patch=" + patch))
                .viaApi();
    }
}
