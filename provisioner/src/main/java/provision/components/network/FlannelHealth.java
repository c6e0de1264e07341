package provision.components.network;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.cluster.Component;
import provision.components.ServiceHealth;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** What flanneld has leased, announced and routed. */
final class FlannelHealth {
    private static final String FLANNEL = "flannel.alpha.coreos.com/";

    private static final String BACKEND = FLANNEL + "backend-type";

    private FlannelHealth() {}

    /** Those of the others whose flanneld has announced itself. */
    static List<KubeNode> announced(Machine host, List<KubeNode> nodes) {
        return NetworkHealth.others(host, nodes).stream()
                .filter(node -> !node.annotation(BACKEND).isEmpty())
                .toList();
    }

    static Probe<FileState> lease() {
        return FileState.withContent(Flanneld.LEASE);
    }

    private static Optional<String> held(Observations seen) {
        return seen.get(lease())
                .ignoringUnknown()
                .map(file -> Fields.parse(file.content().reveal(), '=').one("FLANNEL_SUBNET"));
    }

    /** The node's pod range, if flanneld has another: it takes one only as it starts. */
    static Optional<Cidr> unleased(KubeNode own, Observations seen) {
        return Cidr.parse(own.podRange())
                .filter(range -> held(seen)
                        .filter(held ->
                                !range.contains(held) || own.annotation(BACKEND).isEmpty())
                        .isPresent());
    }

    /**
     * Where the other nodes send this host's pod traffic, if that is another machine. flanneld announces its address
     * only as it starts, and an earlier machine of the same name may have started since.
     */
    static Optional<String> misdirected(Site site, Machine host, KubeNode own) {
        boolean chosen = Stream.of("public-ip-overwrite", "node-public-ip")
                .anyMatch(key -> !own.annotation(FLANNEL + key).isEmpty());
        return Optional.of(own.annotation(FLANNEL + "public-ip"))
                .filter(address -> !chosen
                        && !address.isEmpty()
                        && host.facts().addresses().stream()
                                .noneMatch(bound -> bound.ip().equals(address))
                        && !Flanneld.DAEMON.flag(site, host, "public-ip").equals(Optional.of(address)));
    }

    /** The lease file outlives a restart, so flanneld must be ready too. An older one has no such page. */
    static Expectation leased(Machine host, String port) {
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
                    String held = held(seen).orElse("");
                    Optional<KubeNode> own = seen.get(node).ignoringUnknown();
                    Optional<Cidr> range = own.flatMap(found -> Cidr.parse(found.podRange()));
                    if (range.isPresent()
                            && range.get().contains(held)
                            && !own.get().annotation(BACKEND).isEmpty()) {
                        return List.of();
                    }
                    return List.of(Finding.error("flannel-lease", "flanneld has no lease on the node's pod range")
                            .seen(Flanneld.LEASE + (held.isEmpty() ? " names no range" : " names " + held)
                                    + "; the node has "
                                    + range.map(Cidr::toString).orElse("none")));
                })
                .within(ServiceHealth.PATIENCE);
    }

    /** A node whose own flanneld has not announced itself yet is that node's failure, not this one's. */
    static Expectation routed(Site site, Machine host) {
        return Expectation.of(
                        "flanneld's routes to the other nodes",
                        List.of(NetworkHealth.routeTable(), Kubectl.nodes()),
                        seen -> seen.get(Kubectl.nodes())
                                .fold(
                                        nodes -> NetworkHealth.missing(
                                                NetworkHealth.unrouted(announced(host, nodes), seen)),
                                        why -> List.of(
                                                Finding.error("pod-routes", "the nodes to route to could not be listed")
                                                        .seen(why))))
                .within(Duration.ofSeconds(30))
                .explainedBy(Flanneld.DAEMON.diagnosis(site, host));
    }
}
