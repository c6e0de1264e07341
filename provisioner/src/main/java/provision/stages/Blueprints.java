package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import provision.addons.AddOn;
import provision.addons.AddOnNetwork;
import provision.addons.CoreDns;
import provision.addons.UsersChart;
import provision.cluster.Cluster;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.components.controlplane.Keepalived;
import provision.components.etcd.Etcd;
import provision.components.network.PodNetworks;
import provision.components.node.Containerd;
import provision.components.node.Haproxy;
import provision.components.node.KubeProxy;
import provision.components.node.Kubelet;
import provision.components.node.OwnImages;
import provision.plan.Blueprint;
import provision.plan.Installable;
import provision.plan.PodNetwork;

/** Lists what a cluster runs. */
public final class Blueprints {
    private Blueprints() {}

    public static Blueprint of(Cluster cluster) {
        List<AddOn> addOns = AddOn.of(cluster);
        Blueprint base = with(addOns.stream()
                .filter(AddOn::isNetwork)
                .findFirst()
                .<PodNetwork>map(addOn -> new AddOnNetwork(addOn, cluster.addOns()))
                .orElseGet(() -> PodNetworks.of(cluster.network())));
        return base.withParts(Stream.<List<? extends Installable>>of(
                        base.parts(),
                        addOns,
                        cluster.addOns().charts().stream().map(UsersChart::new).toList())
                .<Installable>flatMap(List::stream)
                .toList());
    }

    public static Blueprint with(PodNetwork network) {
        List<Installable> parts = new ArrayList<>(List.of(
                Etcd.DAEMON,
                ApiServer.DAEMON,
                Controllers.MANAGER,
                Controllers.SCHEDULER,
                Containerd.DAEMON,
                Kubelet.DAEMON,
                KubeProxy.DAEMON));
        parts.addAll(network.parts());
        parts.addAll(List.of(CoreDns.PODS, VerifyStage.TEST_PODS, Haproxy.POD, OwnImages.POD, Keepalived.DAEMON));
        return new Blueprint(List.copyOf(parts), network, "");
    }
}
