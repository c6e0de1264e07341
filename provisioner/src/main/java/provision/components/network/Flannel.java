package provision.components.network;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.cluster.Component;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.PodNetwork;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.plan.Work;

/** flannel, with VXLAN or with plain routes between the nodes. */
public record Flannel(String backend) implements PodNetwork {
    static final Overlay VXLAN = new Overlay("flannel.1", 8472);

    @Override
    public Map<String, String> settings() {
        return Map.of("kube_network_plugin", "flannel", "flannel_backend_type", backend);
    }

    @Override
    public List<Installable> parts() {
        return List.of(Flanneld.DAEMON);
    }

    @Override
    public Optional<Overlay> overlay() {
        return Optional.of(VXLAN).filter(any -> backend.equals("vxlan"));
    }

    @Override
    public Optional<OneSubnet> oneSubnet() {
        return Optional.of(new OneSubnet("flannel's host-gw back end", "flannel_backend_type", Flanneld::address))
                .filter(any -> overlay().isEmpty());
    }

    /** From systemd 242 udev replaces a new link's MAC address, after flannel has told the others the first one. */
    @Override
    public List<Resource> preparations(Machine host) {
        List<Resource> resources = new ArrayList<>(Cni.preparations(host));
        if (overlay().isPresent() && host.facts().init().equals("systemd")) {
            resources.add(TextFile.of(
                    "/etc/systemd/network/10-provision-flannel.link",
                    "[Match]\nOriginalName=flannel*\n\n[Link]\nMACAddressPolicy=none\n"));
        }
        return resources;
    }

    /** The CNI file comes last: it turns the node Ready, and pods would fail until flanneld has its lease. */
    @Override
    public Work onNode(Site site, Machine host) {
        Resource configuration = Cni.json(
                Flanneld.CONFIG,
                Documents.map("Network", site.network().pods().toString(), "Backend", Map.of("Type", backend)));
        return Work.NONE
                .want(serves(host) ? List.of(configuration, new FlannelRoutes(site, host)) : List.of(configuration))
                .run(Flanneld.DAEMON.service(site, host))
                .want(Cni.file(Documents.map(
                        "type", "flannel", "delegate", Documents.map("hairpinMode", true, "isDefaultGateway", true))))
                .expect(FlannelHealth.routed(site, host));
    }

    private static boolean serves(Machine host) {
        return host.facts().served().contains(Component.FLANNELD.binary());
    }

    /**
     * With vxlan, flanneld sets a route only when it starts or the peer changes. A flannel.1 that was deleted comes back
     * without any, and flanneld still calls itself ready.
     */
    private record FlannelRoutes(Site site, Machine host) implements Resource {
        @Override
        public String name() {
            return "the routing between its pods and other nodes'";
        }

        @Override
        public List<Probe<?>> probes() {
            return List.of(Kubectl.nodes(), NetworkHealth.routeTable(), FlannelHealth.lease());
        }

        @Override
        public List<Change> compare(Observations seen) {
            List<KubeNode> nodes = seen.get(Kubectl.nodes()).ignoringUnknown().orElse(List.of());
            // A node that joins in this run may have announced itself only a moment ago.
            List<KubeNode> settled = FlannelHealth.announced(host, nodes).stream()
                    .filter(node -> site.targeted().stream()
                            .noneMatch(peer -> peer.node().nodeName().equals(node.name()) && !serves(peer)))
                    .toList();
            List<String> missing = NetworkHealth.unrouted(settled, seen);
            Optional<KubeNode> own = nodes.stream()
                    .filter(node -> node.name().equals(host.node().nodeName()))
                    .findFirst();
            Optional<String> purpose = own.flatMap(node -> FlannelHealth.unleased(node, seen))
                    .map(range -> "to take the pod range " + range)
                    .or(() -> own.flatMap(node -> FlannelHealth.misdirected(site, host, node))
                            .map(other -> "to take its pods' traffic back from " + other))
                    .or(() -> missing.isEmpty()
                            ? Optional.empty()
                            : Optional.of("to route " + String.join(", ", missing)));
            return purpose.stream()
                    .map(why -> Change.of(
                            "have flanneld start anew, " + why, Script.of("forget-stamp", Component.FLANNELD.binary())))
                    .toList();
        }
    }
}
