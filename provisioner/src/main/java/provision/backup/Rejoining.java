package provision.backup;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import provision.cluster.Cidr;
import provision.cluster.Component;
import provision.cluster.Network;
import provision.components.Daemons;
import provision.components.PodNetwork;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.Work;

/** Makes a host and the restored data agree on its Node, which may be missing there or describe another machine. */
final class Rejoining {
    private Rejoining() {}

    static Work around(Site site, Machine host, Work nodeStage) {
        if (host.node().spared()) {
            return nodeStage;
        }
        Work work = site.network().plugin() == Network.Plugin.NONE
                ? nodeStage
                : dropOtherRange(host).and(nodeStage);
        boolean ownAddress = Daemons.flag(site, host, Component.KUBELET, "node-ip")
                .filter(host.ip()::equals)
                .isPresent();
        return ownAddress ? work.expect(readdressed(host)) : work;
    }

    /** A host that joined after the backup is given a pod range anew, and no pod starts on a bridge with another. */
    private static Work dropOtherRange(Machine host) {
        Probe<Fields> links = Probe.of(Script.of("cni-state", PodNetwork.CNI_FILE), text -> Fields.parse(text, '\t'));
        Change drop = Change.of(
                "remove cni0 and " + PodNetwork.CNI_FILE + ", whose pod range the backup does not give this node",
                Script.of("restore-drop-bridge", PodNetwork.CNI_FILE));
        return Work.NONE.and(new Step.Then(
                "compare the node's pod range with the backup's",
                List.of(links, Kubectl.nodes()),
                seen -> hasOtherRange(host, seen.known(links, "cni0").orElseThrow(), seen)
                        ? Work.NONE.change(host, drop)
                        : Work.NONE));
    }

    private static boolean hasOtherRange(Machine host, Fields links, Observations seen) {
        Optional<Cidr> range = seen.known(Kubectl.nodes(), "the nodes").orElse(List.of()).stream()
                .filter(node -> node.name().equals(host.node().nodeName()))
                .findFirst()
                .flatMap(node -> Cidr.parse(node.podRange()));
        return range.map(own ->
                        links.all("cni0").stream().anyMatch(address -> !own.contains(address.replaceFirst("/.*", ""))))
                .orElse(!links.one("configured").isEmpty() || !links.all("cni0").isEmpty());
    }

    /** The other hosts route to the address that the Node has when their turn comes. */
    private static Expectation readdressed(Machine host) {
        Probe<KubeNode> node = Kubectl.node(host.node().nodeName());
        return Expectation.of("the kubelet to report its address", List.of(node), seen -> {
                    String address = seen.get(node)
                            .value()
                            .map(KubeNode::address)
                            .orElse("unknown: " + seen.get(node).reason());
                    return address.equals(host.ip())
                            ? List.of()
                            : List.of(Finding.error("node-address", "the Node keeps another address than its host's")
                                    .seen("InternalIP is " + address + ", not " + host.ip())
                                    .fix("stop the kubelet of the machine that had this name before"));
                })
                .within(Duration.ofMinutes(1));
    }
}
