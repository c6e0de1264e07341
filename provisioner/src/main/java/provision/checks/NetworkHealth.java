package provision.checks;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.cluster.Component;
import provision.components.Daemons;
import provision.components.PodNetwork;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** Each node's pod range, and its routes to the others'. */
public final class NetworkHealth {
    private static final String FLANNEL = "flannel.alpha.coreos.com/";
    private static final String BACKEND = FLANNEL + "backend-type";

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

    /** Those of the others whose flanneld has announced itself. */
    public static List<KubeNode> announced(Machine host, List<KubeNode> nodes) {
        return others(host, nodes).stream()
                .filter(node -> !node.annotation(BACKEND).isEmpty())
                .toList();
    }

    public static Probe<FileState> lease() {
        return FileState.withContent(PodNetwork.FLANNEL_LEASE);
    }

    private static Optional<String> leased(Observations seen) {
        return seen.get(lease())
                .value()
                .map(file -> Fields.parse(file.content().reveal(), '=').one("FLANNEL_SUBNET"));
    }

    /** The node's pod range, if flanneld has another: it takes one only as it starts. */
    public static Optional<Cidr> unleased(KubeNode own, Observations seen) {
        return Cidr.parse(own.podRange())
                .filter(range -> leased(seen)
                        .filter(held ->
                                !range.contains(held) || own.annotation(BACKEND).isEmpty())
                        .isPresent());
    }

    /**
     * Where the other nodes send this host's pod traffic, if that is another machine. flanneld announces its address
     * only as it starts, and an earlier machine of the same name may have started since.
     */
    public static Optional<String> misdirected(Site site, Machine host, KubeNode own) {
        boolean chosen = Stream.of("public-ip-overwrite", "node-public-ip")
                .anyMatch(key -> !own.annotation(FLANNEL + key).isEmpty());
        return Optional.of(own.annotation(FLANNEL + "public-ip"))
                .filter(address -> !chosen
                        && !address.isEmpty()
                        && host.facts().addresses().stream()
                                .noneMatch(bound -> bound.ip().equals(address))
                        && !Daemons.flag(site, host, Component.FLANNELD, "public-ip")
                                .equals(Optional.of(address)));
    }

    /** Those of the nodes whose pod range has no route. */
    public static List<String> unrouted(List<KubeNode> nodes, Observations seen) {
        List<String> table = seen.known(routeTable(), "the routes").orElse(List.of());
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

    /** The lease file outlives a restart, so flanneld must be ready too. An older one has no such page. */
    public static Expectation flannelLease(Site site, Machine host) {
        String port =
                Daemons.flag(site, host, Component.FLANNELD, "healthz-port").orElse("0");
        Probe<String> health = ServiceHealth.http("127.0.0.1", port, "/readyz");
        Probe<FileState> lease = lease();
        Probe<KubeNode> node = Kubectl.node(host.node().nodeName());
        return Expectation.of("flanneld to have its lease", List.of(health, lease, node), seen -> {
                    if (!port.equals("0")
                            && seen.get(health).isUnknown()
                            && !seen.get(health).reason().contains(" 404 ")) {
                        return List.of(ServiceHealth.notReady(
                                Component.FLANNELD.binary(), seen.get(health).reason()));
                    }
                    String unread =
                            (seen.get(lease).reason() + "\n" + seen.get(node).reason()).strip();
                    if (!unread.isEmpty()) {
                        return List.of(
                                Finding.error("flannel-lease", "flanneld's lease could not be compared with its node")
                                        .seen(unread));
                    }
                    String held = leased(seen).orElse("");
                    Optional<KubeNode> own = seen.get(node).value();
                    Optional<Cidr> range = own.flatMap(found -> Cidr.parse(found.podRange()));
                    if (range.isPresent()
                            && range.get().contains(held)
                            && !own.get().annotation(BACKEND).isEmpty()) {
                        return List.of();
                    }
                    return List.of(Finding.error("flannel-lease", "flanneld has no lease on the node's pod range")
                            .seen(PodNetwork.FLANNEL_LEASE + (held.isEmpty() ? " names no range" : " names " + held)
                                    + "; the node has "
                                    + range.map(Cidr::toString).orElse("none")));
                })
                .within(ServiceHealth.PATIENCE);
    }

    /** A node whose own flanneld has not announced itself yet is that node's failure, not this one's. */
    public static Expectation flannelRoutes(Site site, Machine host) {
        return Expectation.of(
                        "flanneld's routes to the other nodes",
                        List.of(routeTable(), Kubectl.nodes()),
                        seen -> seen.get(Kubectl.nodes())
                                .value()
                                .map(nodes -> missing(unrouted(announced(host, nodes), seen)))
                                .orElseGet(() ->
                                        List.of(Finding.error("pod-routes", "the nodes to route to could not be listed")
                                                .seen(seen.get(Kubectl.nodes()).reason()))))
                .within(Duration.ofSeconds(30))
                .explainedBy(ServiceDiagnosis.of(site, host, Component.FLANNELD.binary()));
    }

    private static List<Finding> missing(List<String> ranges) {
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

    public static Finding noNetworkYet() {
        return Finding.info(
                        "pod-network-none", "nodes stay NotReady, and CoreDNS Pending, until you install a pod network")
                .seen("kube_network_plugin is none")
                .fix("apply your network plugin's manifest")
                .then("provision up --stage verify");
    }
}
