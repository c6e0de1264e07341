package provision.upgrade;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import provision.cluster.Component;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Version;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.NodeRollout;
import provision.plan.Site;
import provision.stages.RollingNode;

/** What an upgrade adds to a node's turn: it goes alone, is drained, and must be seen at the new version. */
record NodeUpgrade(Assessment assessment, Site site, Machine host) {
    private static final String KUBELET = Component.KUBELET.binary();
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A node that we have cordoned goes first, so that only one is ever out. */
    Optional<NodeRollout> rollout() {
        return !RollingNode.hasServed(host) || !assessment.due()
                ? Optional.empty()
                : Optional.of(new RollingNode(
                        site,
                        host,
                        Assessment.drain(host),
                        assessment.drains(host) ? RollingNode.Vacating.ALWAYS : RollingNode.Vacating.FOR_SETTINGS,
                        true,
                        assessment.cordonedByUs(host)));
    }

    /** The Node stays Ready across a restart, so only its version shows that the new kubelet has reported. */
    Expectation back() {
        Probe<KubeNode> probe = Kubectl.node(host.node().nodeName());
        Optional<Version> wanted = site.version(KUBELET, host);
        return Expectation.on(
                        "the node to be Ready at the new version",
                        probe,
                        answer -> answer.fold(
                                        node -> Assessment.kubeletVersion(node)
                                                .filter(reported -> wanted.isPresent()
                                                        && !wanted.get().equals(reported))
                                                .map(reported -> "it still reports kubelet " + reported)
                                                .or(() -> Health.notReady(site, node)),
                                        why -> Optional.of(why))
                                .map(reason -> List.of(Finding.error(
                                                "node-not-ready", "the node does not turn Ready at the new version")
                                        .seen(reason)))
                                .orElse(List.of()))
                .within(PATIENCE)
                .explainedBy(Kubelet.DAEMON.diagnosis(site, host));
    }
}
