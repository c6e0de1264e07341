package provision.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Site;
import provision.stages.Blueprints;
import provision.testing.Recorded;
import provision.testing.Rolls;
import provision.testing.Sites;

class RemoveNodeTest {
    private static final Site SITE = site();

    private static Site site() {
        Sites sites = Sites.of(3, 4).after(Sites.of(3, 4));
        List.of("node1", "node2", "node3")
                .forEach(name -> sites.facts(name, "served etcd\nserved kube-apiserver\nserved kubelet"));
        return sites.facts("node4", "served kubelet").build();
    }

    private static String node(String name) {
        return """
                {"metadata": {"name": "%s"}, "status": {"conditions": [{"type": "Ready", "status": "True"}]}}""".formatted(name);
    }

    private static Recorded healthy() {
        return Recorded.answers()
                .unknown("proxy/healthz", "no route to host")
                .present("etcd-roll.sh", Rolls.of("up", "up", "up"))
                .present("listens.sh", "")
                .present("/readyz", "ok")
                .present("ca.key", "")
                .present("/api/v1/nodes", "{\"items\": [" + node("node1") + "," + node("worker7") + "]}")
                .present("kubectl.sh", "{\"items\": []}");
    }

    private static List<Finding> preflight(RemoveNode removal, Recorded answers) {
        Check check = removal.preflight(List.of()).get(1);
        Map<String, Observations> seen = new HashMap<>();
        for (Check.Round round : check.rounds()) {
            round.probes(SITE, Map.copyOf(seen))
                    .forEach((host, probes) -> seen.merge(host, answers.to(probes), Observations::and));
        }
        return check.judgeTogether(SITE, seen).stream().filter(Finding::blocks).toList();
    }

    private static RemoveNode removing(String host) {
        return new RemoveNode(host, SITE.cluster());
    }

    @Test
    void aHealthyMemberMayGoAndTheQuestionSaysWhatIsLost() {
        RemoveNode removal = removing("NODE1");

        assertThat(preflight(removal, healthy())).isEmpty();
        assertThat(removal.question(SITE, List.of()).orElseThrow())
                .contains("node1", "evicted", "etcd member", "keys and data");
    }

    @Test
    void aNodeThatIsStillReadyButSilentIsNotWaitedFor() {
        RemoveNode removal = removing("worker7");

        assertThat(preflight(removal, healthy())).isEmpty();
        assertThat(removal.question(SITE, List.of()).orElseThrow()).contains("without waiting");
    }

    @Test
    void aWaivedRefusalStillStopsTheFirstStage() {
        RemoveNode removal = removing("node1");

        assertThat(preflight(removal, healthy().present("etcd-roll.sh", Rolls.of("up", "up", "down"))))
                .extracting(Finding::id)
                .containsExactly("etcd-quorum");
        assertThatThrownBy(() -> removal.stages(List.of())
                        .get(0)
                        .describe(SITE, SITE.machines().get("node2")))
                .isInstanceOf(Failure.class);
    }

    @Test
    void anotherApiserverMustBeReady() {
        assertThat(preflight(removing("node1"), healthy().unknown("/readyz", "refused")))
                .extracting(Finding::id)
                .containsExactly("apiserver-last");
    }

    @Test
    void aWorkerThatKnowsOnlyThisApiserverHoldsItBack() {
        Recorded direct = healthy().file("kubelet.conf", "server: https://198.51.100.11:6443");

        assertThat(preflight(removing("node1"), direct)).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo("host-in-use");
            assertThat(finding.evidence()).contains("node4");
        });
    }

    @Test
    void soDoesAnApiserverThatKnowsOnlyThisMember() {
        String command = Base64.getEncoder()
                .encodeToString(
                        "kube-apiserver\0--etcd-servers=https://198.51.100.11:2379\0".getBytes(StandardCharsets.UTF_8));
        Recorded stale = healthy().present("systemd-state.sh", "MainPID=7\nCommand=" + command);

        assertThat(preflight(removing("node1"), stale)).extracting(Finding::id).containsExactly("host-in-use");
        assertThat(preflight(removing("node2"), stale)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"wroker7, worker7", "198.51.100.12, node2"})
    void aTypoOrAnAddressGetsTheName(String typed, String meant) {
        assertThat(preflight(removing(typed), healthy()))
                .singleElement()
                .satisfies(finding -> assertThat(finding.fix()).contains("did you mean \"" + meant + "\""));
    }

    @Test
    void aHostOfAnotherClusterIsNeverWiped() {
        Site other = new Site(
                SITE.cluster(),
                SITE.machines(),
                SITE.targets(),
                SITE.addresses(),
                "another",
                SITE.trust(),
                SITE.artifacts(),
                SITE.clock(),
                Blueprints.of(SITE.cluster()));

        assertThat(removing("node4").adopt(other).targets()).doesNotContain("node4");
        assertThat(removing("node4").adopt(SITE).targets()).contains("node4");
    }
}
