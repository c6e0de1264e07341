package provision.checks.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.node1;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;
import provision.plan.Site;
import provision.ssh.Output;
import provision.testing.Sites;

class ComponentFlagsTest {

    private static final Site SITE =
            Sites.of(1, 2).with("kubelet_extra_args: [--max-pod=5]").build();

    /** A host whose kubelet answers like the real one. */
    private static Observations kubelet(List<? extends Probe<?>> probes) {
        return new Observations(probes.stream()
                .collect(Collectors.toMap(
                        Probe::script,
                        probe -> probe.script().text().contains("--max-pod=")
                                ? new Output(1, "", "Error: unknown flag: --max-pod")
                                : new Output(0, "Kubernetes v1.34.3", ""))));
    }

    private static List<Finding> onHost(Site site, Observer observer) {
        return ComponentFlags.onHost(site, node1(site), List.of(Kubelet.DAEMON), observer);
    }

    @Test
    void ourOwnFlagsGiveNothing() {
        assertThat(new ComponentFlags().judgeTogether(Sites.of(1, 2).build(), Map.of()))
                .isEmpty();
    }

    @Test
    void aBinaryThatCannotRunHereLeavesAFlagUnknownOnEveryHost() {
        assertThat(new ComponentFlags().judgeTogether(SITE, Map.of()))
                .extracting(Finding::host, Finding::severity)
                .containsExactly(tuple("node1", Severity.UNKNOWN), tuple("node2", Severity.UNKNOWN));
    }

    @Test
    void aFlagThatRepeatsOursOnOneHostIsJudgedOnTheOthers() {
        Site site = Sites.of(1, 2)
                .with("kube_proxy_extra_args: {hostname-override: node1}")
                .build();
        assertThat(new ComponentFlags().judgeTogether(site, Map.of()))
                .filteredOn(Finding::blocks)
                .extracting(Finding::host)
                .containsExactly("node2");
    }

    @Test
    void beforeAnUpgradeTheWaitingCopyDecides() {
        Observer onlyStaged = probes -> kubelet(probes.stream()
                .filter(probe -> probe.script().text().contains(".next/kubelet"))
                .toList());

        error(
                ComponentFlags.staged(".next", SITE, node1(SITE), List.of(Kubelet.DAEMON), onlyStaged),
                "component-flag",
                "unknown flag: --max-pod");
    }

    @Test
    void theHostsCopyThenDecides() {
        error(onHost(SITE, ComponentFlagsTest::kubelet), "component-flag", "unknown flag: --max-pod");
        assertThat(onHost(
                        Sites.of(1, 2)
                                .with("kubelet_extra_args: [--max-pods=5]")
                                .build(),
                        ComponentFlagsTest::kubelet))
                .isEmpty();
    }
}
