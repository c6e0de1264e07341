package provision.stages;

import java.util.ArrayList;
import java.util.List;
import provision.addons.CoreDns;
import provision.cluster.Network;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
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

    public static Blueprint of(Network network) {
        return with(PodNetworks.of(network));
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
        parts.addAll(List.of(CoreDns.ADD_ON, VerifyStage.TEST_PODS, Haproxy.POD, OwnImages.POD));
        return new Blueprint(List.copyOf(parts), network, "");
    }
}
