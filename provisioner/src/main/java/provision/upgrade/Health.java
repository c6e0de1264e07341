package provision.upgrade;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.cluster.Component;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.controlplane.ApiHealth;
import provision.components.etcd.EtcdHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.kube.KubeNode;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** Whether the cluster has a host to spare, and is well enough that a failure can be laid to the new version. */
record Health(Site site, Map<String, Observations> seen, Observation<List<KubeNode>> nodes) {
    private static final String ID = "upgrade-unhealthy";

    /** Beside the states of the services, which {@link Standing} asks for. */
    static List<Probe<?>> probes(Site site, Machine host) {
        return pages(site, host).values().stream()
                .flatMap(page -> page.probes().stream())
                .toList();
    }

    private static Map<String, Expectation> pages(Site site, Machine host) {
        Map<String, Expectation> pages = new LinkedHashMap<>();
        pages.put(Component.ETCD.binary(), EtcdHealth.serving());
        pages.put(Component.APISERVER.binary(), ApiHealth.ready(site, host));
        pages.keySet().retainAll(Standing.served(site, host));
        return pages;
    }

    /** A run that was cut short leaves services down, and only going on mends that. Each turn still has its gate. */
    List<Finding> findings(boolean resuming) {
        List<Finding> findings = new ArrayList<>(ofControlPlane());
        findings.addAll(ofNodes());
        return findings.stream()
                .map(finding -> resuming
                        ? Finding.of(ID, Severity.WARNING, finding.message())
                                .on(finding.host())
                                .seen(finding.evidence())
                                .fix("the unfinished upgrade may have left it so; this run deals with that host first")
                        : finding.fix(
                                "`provision status` names the cause. Fix it first: `up` with the old versions starts"
                                        + " what is stopped, and `remove-node` takes a dead host out"))
                .toList();
    }

    List<Finding> ofControlPlane() {
        List<Finding> findings = new ArrayList<>();
        for (Node node : site.cluster().nodes()) {
            Machine host = site.machines().get(node.name());
            if (host != null) {
                findings.addAll(services(host, List.of(Component.ETCD.binary(), Component.APISERVER.binary())));
            } else if ((node.is(Role.ETCD) || node.is(Role.CONTROL_PLANE))
                    && !site.targets().contains(node.name())) {
                findings.add(Finding.error(ID, "a host of the control plane or of etcd was not reached")
                        .on(node.name())
                        .seen("it is outside --limit, and the others cannot be spared without it"));
            }
        }
        return findings;
    }

    private List<Finding> ofNodes() {
        List<Finding> findings = new ArrayList<>();
        if (nodes.isUnknown()) {
            findings.add(Finding.error(ID, "the nodes could not be listed").seen(nodes.reason()));
        }
        for (Machine host : site.targeted()) {
            List<String> others = new ArrayList<>(Standing.services(site, host));
            others.removeAll(pages(site, host).keySet());
            List<Finding> down = services(host, others);
            findings.addAll(down);
            if (down.isEmpty() && host.node().runsPods() && !nodes.isUnknown()) {
                nodes.known("the nodes").orElse(List.of()).stream()
                        .filter(node -> node.name().equals(host.node().nodeName()))
                        .findFirst()
                        .map(node -> notReady(site, node))
                        .orElse(Optional.of("there is no Node " + host.node().nodeName()))
                        .ifPresent(reason -> findings.add(Finding.error(ID, "the node is not Ready")
                                .on(host.name())
                                .seen(reason)));
            }
        }
        return findings;
    }

    /** Where the pod network is the user's to bring, a node without one is as well as we can make it. */
    static Optional<String> notReady(Site site, KubeNode node) {
        return node.notReady()
                .filter(reason -> site.podNetwork().makesNodesReady() || !reason.contains("NetworkPluginNotReady"));
    }

    private List<Finding> services(Machine host, List<String> names) {
        Observations answers = host.answers(seen);
        return Standing.served(site, host).stream()
                .filter(names::contains)
                .flatMap(name -> trouble(host, name, answers)
                        .map(reason -> Finding.error(ID, name + " is not healthy")
                                .on(host.name())
                                .seen(reason))
                        .stream())
                .toList();
    }

    private Optional<String> trouble(Machine host, String service, Observations answers) {
        Observation<ServiceState> state = answers.get(host.init().state(service));
        if (!state.is(ServiceState::running)) {
            return Optional.of(
                    state.isUnknown()
                            ? state.reason()
                            : service + " is "
                                    + state.ignoringUnknown()
                                            .map(ServiceState::summary)
                                            .orElse("not installed"));
        }
        return Optional.ofNullable(pages(site, host).get(service)).stream()
                .flatMap(page -> page.judge().apply(answers).stream())
                .filter(Finding::blocks)
                .map(Finding::evidence)
                .findFirst();
    }
}
