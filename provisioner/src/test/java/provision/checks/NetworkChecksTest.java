package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.testing.Recorded;
import provision.testing.Sites;

class NetworkChecksTest {
    private static final String BACK_ENDS = "iptables-back-ends.sh";

    @Test
    void routesThatDoNotCollidePass() {
        assertThat(
                        overlap(
                                Sites.of(1, 1),
                                "route default via 10.244.0.1 dev eth0\nroute 0.0.0.0/1 via 10.8.0.1 dev tun0\n"
                                        + "route 172.17.0.0/16 dev docker0 proto kernel\nroute 10.244.0.0/24 dev cni0 proto kernel"))
                .isEmpty();
    }

    @Test
    void aNetworkOfTheHostInsideARangeIsAnError() {
        assertThat(overlap(Sites.of(1, 1), "route 10.96.0.0/12 dev eth1 proto kernel scope link src 10.100.0.4"))
                .containsExactly(Severity.ERROR);
        assertThat(overlap(Sites.of(1, 1), "route blackhole 10.244.7.0/26 proto bird"))
                .containsExactly(Severity.ERROR);
        assertThat(overlap(Sites.of(1, 1), "address eth0 10.244.0.9/32 1500")).containsExactly(Severity.ERROR);
    }

    @Test
    void aWiderRouteIsOnlyAWarning() {
        assertThat(overlap(Sites.of(1, 1), "route 10.0.0.0/8 via 10.0.0.1 dev eth1"))
                .containsExactly(Severity.WARNING, Severity.WARNING);
    }

    @Test
    void aRunningClustersOwnRoutesPass() {
        assertThat(overlap(
                        Sites.of(1, 1).after(Sites.of(1, 1)),
                        "route 10.244.1.0/24 via 198.51.100.12 dev eth0 proto 112"))
                .isEmpty();
    }

    @Test
    void mtusMustAgree() {
        assertThat(links(Sites.of(1, 2))).isEmpty();
        assertThat(links(Sites.of(1, 2).facts("node2", "address ens5 198.51.100.12/24 9001")))
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).contains("MTU 9001 on ens5: node2"));
    }

    @Test
    void onlyUnwrappedTrafficNeedsOneSubnet() {
        String elsewhere = "address eth0 203.0.113.5/24 1500\nroute default via 203.0.113.1 dev eth0";

        assertThat(links(Sites.of(1, 2).facts("node2", elsewhere))).isEmpty();
        assertThat(links(Sites.of(1, 2).with("flannel_backend_type: host-gw"))).isEmpty();
        assertThat(links(Sites.of(1, 2).with("flannel_backend_type: host-gw").facts("node2", elsewhere)))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.id()).isEqualTo("subnet-mismatch");
                    assertThat(finding.evidence()).contains("203.0.113.0/24: node2");
                    assertThat(finding.from()).isNotNull();
                });
    }

    @Test
    void rulesInTheOtherBackEndAreReported() {
        assertThat(backEnds(Recorded.answers().present(BACK_ENDS, "used nft"))).isEmpty();
        assertThat(backEnds(Recorded.answers().absent(BACK_ENDS))).isEmpty();
        assertThat(backEnds(Recorded.answers().present(BACK_ENDS, "used legacy\ncount 1\nrule :FORWARD DROP [0:0]")))
                .containsExactly(Severity.WARNING);
        assertThat(backEnds(Recorded.answers().unknown(BACK_ENDS, "iptables-legacy-save: not found")))
                .containsExactly(Severity.UNKNOWN);
    }

    private static List<Severity> overlap(Sites sites, String facts) {
        return Recorded.answers()
                .judgedBy(new RouteOverlap(), sites.facts("node1", facts).build(), "node1")
                .stream()
                .map(Finding::severity)
                .toList();
    }

    private static List<Finding> links(Sites sites) {
        return new NodeLinks().judgeTogether(sites.build(), Map.of());
    }

    private static List<Severity> backEnds(Recorded answers) {
        return answers.judgedBy(new IptablesBackEnds(), Sites.of(1, 1).build(), "node1").stream()
                .map(Finding::severity)
                .toList();
    }
}
