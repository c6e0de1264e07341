package provision.components.node;

import java.util.List;
import java.util.Optional;
import provision.cluster.Component;
import provision.cluster.Taint;
import provision.components.ServiceHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Probe;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** A kubelet's Node object. */
public final class NodeHealth {
    private static final String KUBELET = Component.KUBELET.binary();

    private NodeHealth() {}

    /**
     * The Node of a restarted kubelet is there all along, so the kubelet itself is asked too. It answers only once it
     * has read its configuration, and may still fail to set up its cgroups a moment later, which the later waits see.
     */
    public static Expectation registered(Site site, Machine host) {
        Probe<KubeNode> node = Kubectl.node(host.node().nodeName());
        Expectation alive = alive(host);
        List<Probe<?>> probes = List.of(alive.probes().get(0), node);
        boolean needsRange = site.podNetwork().makesNodesReady();
        return Expectation.of("the kubelet to register its node", probes, seen -> {
                    List<Finding> silent = alive.judge().apply(seen);
                    if (!silent.isEmpty()) {
                        return silent;
                    }
                    Optional<KubeNode> found = seen.get(node).ignoringUnknown();
                    if (found.isEmpty()) {
                        return List.of(
                                Finding.error("service-unhealthy", "kubelet is running, but does not register its node")
                                        .seen(seen.get(node).reason()));
                    }
                    if (needsRange && found.get().podRange().isEmpty()) {
                        return List.of(
                                Finding.error(
                                                "node-not-ready",
                                                "the controller manager gives the node no range for its pods")
                                        .seen("spec.podCIDR is empty; kube_pods_subnet is "
                                                + site.network().pods())
                                        .fix(
                                                "each node takes a share of the pod range: delete Nodes that are gone, and leave --allocate-node-cidrs on"));
                    }
                    return List.of();
                })
                .within(ServiceHealth.PATIENCE);
    }

    /** It answers on its health port, which takes no API. */
    public static Expectation alive(Machine host) {
        String port = Kubelet.healthPort(host.node());
        Probe<String> health =
                ServiceHealth.http(ServiceHealth.local(Kubelet.healthAddress(host.node())), port, "/healthz");
        return Expectation.on(
                        "the kubelet to answer",
                        health,
                        answer -> !port.equals("0") && answer.isUnknown()
                                ? List.of(ServiceHealth.notReady(KUBELET, answer.reason()))
                                : List.of())
                .within(ServiceHealth.PATIENCE);
    }

    public static Expectation ready(Site site, Machine host) {
        Probe<KubeNode> probe = Kubectl.node(host.node().nodeName());
        String expected = Kubelet.DAEMON.flag(site, host, "node-ip").orElse(host.ip());
        return Expectation.on(
                        "the node to be Ready",
                        probe,
                        answer -> answer.fold(
                                node -> judge(host, node, expected),
                                why -> List.of(Finding.error("node-not-ready", "the node's state could not be read")
                                        .seen(why))))
                .within(ServiceHealth.PATIENCE)
                .givingUpWhen(
                        seen -> seen.get(probe).is(node -> !node.pressures().isEmpty()))
                .explainedBy(Kubelet.DAEMON.diagnosis(site, host));
    }

    private static List<Finding> judge(Machine host, KubeNode node, String expected) {
        if (node.notReady().isPresent()) {
            return List.of(notReady(node.notReady().get()));
        }
        // --node-ip may name an address of each family, or none in particular.
        List<String> given = List.of(expected.split(",", -1));
        if (!given.contains(node.address()) && !given.contains("0.0.0.0") && !given.contains("::")) {
            return List.of(Finding.error("node-address", "the node reports another address than the one it was given")
                    .seen("InternalIP is " + node.address() + ", not " + expected)
                    .fix("remove any --node-ip that overrides ours (`"
                            + host.init().overridesCommand("kubelet")
                            + "`), and stop the kubelet of any other machine with this node name"));
        }
        return node.pressures().stream()
                .map(pressure -> Finding.warning(
                                "node-pressure", "the node is short of a resource, and will refuse or evict pods")
                        .seen(pressure)
                        .fix("free some, or lower the thresholds with evictionHard in kubelet_config"))
                .toList();
    }

    private static Finding notReady(String reason) {
        return Finding.error("node-not-ready", "the node does not turn Ready")
                .seen(reason)
                .fix(
                        reason.contains("NetworkPluginNotReady")
                                ? "containerd has loaded no pod network: `up --stage network` writes its file in /etc/cni/net.d;"
                                        + " move away any other file there that sorts before it"
                                : "");
    }

    /** With an external cloud provider, a node takes no ordinary pod until that provider's controller has seen to it. */
    public static Expectation initialised(Machine host, Severity severity) {
        return Expectation.on(
                "the cloud to initialise the node",
                Kubectl.get("/api/v1/nodes/" + host.node().nodeName()),
                answer -> answer.ignoringUnknown().stream()
                                .flatMap(node -> Documents.elements(node.at("/spec/taints")))
                                .anyMatch(taint -> taint.path("key").asText().equals(Taint.UNINITIALISED))
                        ? List.of(
                                Finding.of(
                                                "node-uninitialised",
                                                severity,
                                                "the node takes no pods of yours until a cloud's controller manager has initialised it")
                                        .seen("it has the taint " + Taint.UNINITIALISED)
                                        .from(host.node().origin("cloud_provider"))
                                        .fix(
                                                "list your cloud's controller manager under `manifests`, or read its log if it is there"))
                        : List.of());
    }
}
