package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import provision.cluster.Cidr;
import provision.cluster.Component;
import provision.components.network.Cni;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Work;

/**
 * A node whose Node has gone: deleted by hand, removed while the host was away, or missing from a restored backup. A
 * kubelet registers only as it starts. It is then given a pod range anew, and no pod starts on a bridge with another.
 */
record Registration(Site site, Machine host) implements Resource {
    private static final String KUBELET = Component.KUBELET.binary();

    static Work on(Site site, Machine host) {
        return host.facts().served().contains(KUBELET) ? Work.NONE.want(new Registration(site, host)) : Work.NONE;
    }

    @Override
    public String name() {
        return "the registration of Node " + host.node().nodeName();
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(Kubectl.nodes(), Cni.STATE);
    }

    /** An API that does not answer is named by the wait for the kubelet. */
    @Override
    public List<Change> compare(Observations seen) {
        Optional<List<KubeNode>> nodes = seen.get(Kubectl.nodes()).ignoringUnknown();
        if (nodes.isEmpty()) {
            return List.of();
        }
        Optional<KubeNode> own = nodes.get().stream()
                .filter(node -> node.name().equals(host.node().nodeName()))
                .findFirst();
        List<Change> changes = new ArrayList<>();
        if (own.isEmpty()) {
            changes.add(Change.of(
                    "have the kubelet start anew, since its Node is gone", Script.of("forget-stamp", KUBELET)));
        }
        if (site.podNetwork().makesNodesReady()
                && hasOtherRange(
                        own.flatMap(node -> Cidr.parse(node.podRange())),
                        seen.known(Cni.STATE, "cni0").orElseThrow())) {
            changes.add(Change.of(
                    "remove cni0 and " + Cni.FILE + ", whose pod range the node no longer has",
                    Script.of("drop-bridge", Cni.FILE)));
        }
        return changes;
    }

    private static boolean hasOtherRange(Optional<Cidr> range, Fields links) {
        List<String> bridge = links.all("cni0");
        return range.map(own -> !bridge.isEmpty()
                        && bridge.stream().noneMatch(address -> own.contains(address.replaceFirst("/.*", ""))))
                .orElse(!bridge.isEmpty() || !links.one("configured").isEmpty());
    }
}
