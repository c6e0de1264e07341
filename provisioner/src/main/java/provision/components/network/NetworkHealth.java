package provision.components.network;

import java.time.Duration;
import java.util.List;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.KubeNode;
import provision.plan.Expectation;
import provision.plan.Machine;

/** Each node's pod range, and its routes to the others'. */
public final class NetworkHealth {

    private NetworkHealth() {}

    public static Probe<List<String>> routeTable() {
        return Probe.of(Script.of("routes"), text -> text.lines().toList());
    }

    /** The other nodes that have pods to route to. */
    public static List<KubeNode> others(Machine host, List<KubeNode> nodes) {
        return nodes.stream()
                .filter(node -> !node.name().equals(host.node().nodeName())
                        && !node.podRange().isEmpty()
                        && !node.address().isEmpty())
                .toList();
    }

    /** Those of the nodes whose pod range has no route. */
    public static List<String> unrouted(List<KubeNode> nodes, Observations seen) {
        return unrouted(nodes, seen.known(routeTable(), "the routes").orElse(List.of()));
    }

    static List<String> unrouted(List<KubeNode> nodes, List<String> table) {
        return nodes.stream()
                .filter(node -> table.stream().noneMatch(route -> route.startsWith(node.podRange() + " via ")))
                .map(node -> node.podRange() + " (" + node.name() + ")")
                .toList();
    }

    public static Expectation staticRoutes(List<KubeNode> others) {
        return Expectation.of(
                        "routes to the other nodes' pods",
                        List.of(routeTable()),
                        seen -> missing(unrouted(others, seen)))
                .within(Duration.ofSeconds(15));
    }

    static List<Finding> missing(List<String> ranges) {
        return ranges.isEmpty()
                ? List.of()
                : List.of(
                        Finding.error("pod-routes", "the host has no route to some nodes' pods")
                                .seen("no route to " + String.join(", ", ranges))
                                .fix(
                                        "`up --stage network` puts routes back; if they go again, look for a network manager or a script that flushes them (`ip monitor route` shows when)"));
    }

    public static Finding outsideLimit(Machine witness, List<String> ranges) {
        return Finding.warning("pod-routes", "hosts outside --limit have no route to the new nodes' pods yet")
                .seen(witness.name() + " has no route to " + String.join(", ", ranges))
                .fix(
                        "run `up` without --limit: it adds the routes, restarts nothing for them, and verifies the cluster");
    }

    /** Whether some node has loaded a pod network. */
    public static boolean anyHasNetwork(List<KubeNode> nodes) {
        return nodes.stream().anyMatch(node -> node.notReady().isEmpty());
    }

    public static Finding noNetworkYet() {
        return Finding.info(
                        "pod-network-none", "nodes stay NotReady, and CoreDNS Pending, until you install a pod network")
                .seen("kube_network_plugin is none")
                .fix("list your network plugin under `manifests` or `charts`, or apply it yourself")
                .then("provision up --stage verify");
    }
}
