package provision.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.kube.Layout;
import provision.testing.Recorded;
import provision.testing.Sites;

class OwnershipTest {
    private final Site fresh = Sites.of(1, 2).build();
    private final Site built = Sites.of(1, 2).after(Sites.of(1, 2)).build();

    private static Ownership judge(Collection<Machine> machines, Recorded answers, boolean whole) {
        return Ownership.judge(
                machines, host -> answers.elseAbsent().to(Ownership.probes(host.node())), whole, Sites.CLOCK);
    }

    private Recorded keys() {
        Trust trust = built.trust();
        Recorded answers = Recorded.answers()
                .file(Layout.SIGNING_KEY, trust.signingKey().reveal())
                .file(Layout.ENCRYPTION_CONFIG, trust.encryptionConfig().reveal());
        Map.of(Layout.CA, trust.cluster(), Layout.ETCD_CA, trust.etcd(), Layout.FRONT_PROXY_CA, trust.frontProxy())
                .forEach((name, authority) -> answers.file(
                                Layout.certificate(name), authority.credential().certificate())
                        .file(Layout.key(name), authority.credential().key().reveal()));
        return answers;
    }

    @Test
    void keepsTheKeysThatTheControlPlaneHolds() {
        Ownership ownership = judge(built.machines().values(), keys().present("kubelet.crt", ""), true);

        assertThat(ownership.findings()).isEmpty();
        assertThat(ownership.clusterId()).isEqualTo("test-cluster");
        assertThat(ownership.trust().differences(built.trust())).isEmpty();
    }

    @Test
    void resumesARunThatWasCutShortBeforeAnythingWasIssued() {
        Ownership ownership = judge(built.machines().values(), keys().absent(Layout.key(Layout.ETCD_CA)), true);

        assertThat(ownership.findings()).isEmpty();
        assertThat(ownership.clusterId()).isEqualTo("test-cluster");
    }

    @Test
    void neverMakesNewKeysForHostsThatRelyOnOldOnes() {
        Recorded answers = keys().present("kubelet.crt", "").absent(Layout.ENCRYPTION_CONFIG);

        assertThat(judge(built.machines().values(), answers, true).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.id()).isEqualTo("cluster-keys");
                    assertThat(finding.evidence()).contains("missing or damaged on node1: " + Layout.ENCRYPTION_CONFIG);
                });
    }

    @Test
    void makesNoKeysWhileAControlPlaneHostIsAway() {
        assertThat(judge(List.of(fresh.machines().get("node2")), Recorded.answers(), false)
                        .findings())
                .extracting(Finding::id)
                .containsExactly("control-plane-unreachable");
    }

    @Test
    void refusesKeysAndDataThatAnotherInstallerMade() {
        assertThat(judge(fresh.machines().values(), keys(), true).findings())
                .extracting(Finding::id)
                .containsExactly("cluster-foreign");
        assertThat(judge(fresh.machines().values(), Recorded.answers().present("/member", ""), true)
                        .findings())
                .extracting(Finding::id)
                .containsExactly("etcd-data-foreign");
    }

    @Test
    void refusesAHostOfAnotherCluster() {
        Machine worker = built.machines().get("node2");
        HostRecord other =
                HostRecord.parse(worker.record().orElseThrow().render().replace("test-cluster", "other"));
        Machine stray = new Machine(worker.node(), worker.facts(), worker.init(), worker.address(), Optional.of(other));

        assertThat(judge(List.of(stray, built.machines().get("node1")), keys(), true)
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.host()).isEqualTo("node2");
                    assertThat(finding.evidence()).contains("cluster other; node1 is in test-cluster");
                });
    }
}
