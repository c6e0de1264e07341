package provision.components.network;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import provision.cluster.Network;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.PodNetwork;
import provision.plan.Site;
import provision.plan.Work;

/** The pod networks that {@code kube_network_plugin} can name. */
public final class PodNetworks {
    private PodNetworks() {}

    public static PodNetwork of(Network network) {
        return of(network.plugin(), network.flannelBackend());
    }

    /** The parts of any that a host may once have had. */
    public static Stream<Installable> everyPart() {
        return Stream.of(Network.Plugin.values()).flatMap(plugin -> of(plugin, "vxlan").parts().stream());
    }

    private static PodNetwork of(Network.Plugin plugin, String backend) {
        return switch (plugin) {
            case FLANNEL -> new Flannel(backend);
            case ROUTES -> new StaticRoutes();
            // Those that are add-ons have no part but their pods.
            case CILIUM, CALICO, NONE -> new UsersOwn();
        };
    }

    private record UsersOwn() implements PodNetwork {
        @Override
        public Map<String, String> settings() {
            return Map.of("kube_network_plugin", "none");
        }

        @Override
        public List<Installable> parts() {
            return List.of();
        }

        @Override
        public boolean makesNodesReady() {
            return false;
        }

        @Override
        public Work onNode(Site site, Machine host) {
            return Work.skip("kube_network_plugin is none");
        }
    }
}
