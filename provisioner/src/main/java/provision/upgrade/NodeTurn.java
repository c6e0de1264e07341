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
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Work;
import provision.stages.Drain;

/** One node's turn: drained, changed, seen Ready at the new version, and released. */
record NodeTurn(Assessment assessment, Site site, Machine host) {
    private static final String KUBELET = Component.KUBELET.binary();
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    Work around(Work guards, Work change) {
        Drain drain = Assessment.drain(host);
        if (!assessment.drains(host)) {
            return guards.and(change).expect(back()).and(drain.release(host));
        }
        // A dry run sees no cordon of ours to lift, and must still name that step.
        Probe<KubeNode> node = Kubectl.node(host.node().nodeName());
        return guards.then("upgrade node " + host.node().nodeName(), node, seen -> {
            boolean theirs = seen.get(node).is(live -> Drain.cordoned(live) && !drain.marks(live));
            Work changed = drain.evacuate(site, host).and(change).expect(back());
            return theirs ? changed : changed.and(drain.releaseAfterEvacuation(host));
        });
    }

    /** A node whose turn was cut short counts as unwell, so that it goes first and only one is ever out. */
    Rollout rollout() {
        Expectation untouched = Expectation.of(
                "the node to be in service",
                List.of(),
                seen -> assessment.cordonedByUs(host)
                                || assessment
                                        .node(host)
                                        .flatMap(node -> Health.notReady(site, node))
                                        .isPresent()
                        ? List.of(Finding.error("node-not-ready", "the node is out of service"))
                        : List.of());
        return Rollout.inTurn(KUBELET, untouched);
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
