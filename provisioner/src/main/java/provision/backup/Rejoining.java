package provision.backup;

import java.time.Duration;
import java.util.List;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** Makes a host and the restored data agree on its Node, which may describe another machine. */
final class Rejoining {
    private Rejoining() {}

    static Work around(Site site, Machine host, Work nodeStage) {
        if (host.node().spared()) {
            return nodeStage;
        }
        boolean ownAddress = Kubelet.DAEMON
                .flag(site, host, "node-ip")
                .filter(host.ip()::equals)
                .isPresent();
        return ownAddress ? nodeStage.expect(readdressed(host)) : nodeStage;
    }

    /** The other hosts route to the address that the Node has when their turn comes. */
    private static Expectation readdressed(Machine host) {
        Probe<KubeNode> node = Kubectl.node(host.node().nodeName());
        return Expectation.on("the kubelet to report its address", node, answer -> {
                    String address = answer.fold(KubeNode::address, why -> "unknown: " + why);
                    return address.equals(host.ip())
                            ? List.of()
                            : List.of(Finding.error("node-address", "the Node keeps another address than its host's")
                                    .seen("InternalIP is " + address + ", not " + host.ip())
                                    .fix("stop the kubelet of the machine that had this name before"));
                })
                .within(Duration.ofMinutes(1));
    }
}
