package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;
import provision.testing.Verdicts;

class OpenPathsTest {
    private static final String LISTENING =
            "folder /run/x\n6443 listening 1 perl\n10250 listening 2 perl\n8472 listening 3 perl";
    private static final String HELD = "6443 held 1\n10250 held 2\n8472 held 3";

    private final Recorded host = Recorded.answers()
            .present("paths-listen.sh", LISTENING)
            .present("paths-knock.sh", knocks("0"))
            .present("paths-sockets.sh", "6443 1\n10250 2\n8472 3")
            .present("paths-close.sh", "heard node1\nheard node2\nheard node3")
            .present("paths-suspects.sh", "");
    private int roundTrips;

    @Test
    void openPathsGiveNoFinding() {
        assertThat(judge(Sites.of(1, 3))).isEmpty();
    }

    @Test
    void aDroppedPacketNamesBothEndsAndThePort() {
        host.present("paths-knock.sh", "198.51.100.11:6443 124\n" + knocks("0"));

        assertThat(judge(Sites.of(1, 3))).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo("port-blocked");
            assertThat(finding.host()).isEqualTo("node1");
            assertThat(finding.evidence()).contains("node3 (198.51.100.13) -> node1 (198.51.100.11) TCP 6443: dropped");
        });
    }

    @Test
    void aDatagramCountsOnlyIfItArrived() {
        host.present("paths-close.sh", "heard node1");

        assertThat(judge(Sites.of(1, 2)))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.evidence()).contains("-> node1 (198.51.100.11) UDP 8472: dropped"));
    }

    @Test
    void aListenerThatWentAwayIsNotTakenForAFirewall() {
        host.present("paths-knock.sh", knocks("1 Connection refused")).present("paths-sockets.sh", "6443 9\n10250 ");

        assertThat(judge(Sites.of(1, 2))).extracting(Finding::severity).containsOnly(Severity.UNKNOWN);
    }

    @Test
    void aProbeThatFailsIsUnknown() {
        host.unknown("paths-listen.sh", "ss is not installed");

        assertThat(judge(Sites.of(1, 2))).hasSize(2).allSatisfy(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.UNKNOWN);
            assertThat(finding.evidence()).contains("ss is not installed");
        });
    }

    @Test
    void aFirewallThatPrepareWillOpenIsNoError() {
        host.present("paths-knock.sh", knocks("1 No route to host")).present("paths-suspects.sh", "firewall firewalld");

        assertThat(judge(Sites.of(1, 2)))
                .hasSize(2)
                .allMatch(finding -> finding.blocks() && finding.fix().contains("manage_firewall"));
        assertThat(judge(Sites.of(1, 2).with("manage_firewall: true")))
                .extracting(Finding::severity)
                .containsOnly(Severity.INFO);

        host.present("paths-suspects.sh", "");
        assertThat(judge(Sites.of(1, 2).with("manage_firewall: true")))
                .hasSize(2)
                .allMatch(Finding::blocks);
    }

    @Test
    void aHostThatIsCutOffGivesOneFinding() {
        Site site = Sites.of(3, 4).with("kube_network_plugin: routes").build();
        host.present("paths-listen.sh", LISTENING + "\n2379 listening 4 perl\n2380 listening 5 perl")
                .present("paths-knock.sh", "198.51.100.14:10250 124\n" + knocks("0"));
        Recorded cutOff = Recorded.answers()
                .present("paths-listen.sh", LISTENING)
                .present("paths-knock.sh", knocks("124"))
                .present("paths-sockets.sh", "10250 2");

        assertThat(judge(site, Map.of("node4", cutOff))).singleElement().satisfies(finding -> {
            assertThat(finding.host()).isEqualTo("node4");
            assertThat(finding.evidence().lines()).hasSize(8);
        });
    }

    @Test
    void aRunningClusterIsOnlyConnectedTo() {
        host.present("paths-listen.sh", HELD);
        Sites running = Sites.of(1, 2)
                .after(Sites.of(1, 2))
                .facts("node1", "served flanneld")
                .facts("node2", "served flanneld");

        assertThat(judge(running)).isEmpty();
        assertThat(roundTrips).isEqualTo(2);

        host.present("paths-knock.sh", knocks("124"));
        assertThat(judge(running)).extracting(Finding::id).containsExactly("port-blocked", "port-blocked");
    }

    @Test
    void aRunningClusterIsOnlyWarnedOfAKubeletThatWorkersMiss() {
        host.present("paths-knock.sh", "198.51.100.11:10250 124\n" + knocks("0"));

        Verdicts.error(judge(Sites.of(1, 2)), "port-blocked", "node2 (198.51.100.12) -> node1");
        assertThat(Verdicts.only(
                                judge(Sites.of(1, 2).facts("node1", "served kube-apiserver")),
                                Severity.WARNING,
                                "port-blocked",
                                "TCP 10250")
                        .message())
                .contains("metrics-server");
    }

    @Test
    void anotherProgramsPortIsLeftAlone() {
        host.present("paths-listen.sh", HELD);

        assertThat(judge(Sites.of(1, 2))).isEmpty();
        assertThat(roundTrips).isEqualTo(1);
    }

    @Test
    void eachFurtherWorkerAddsTheSameNumberOfFlows() {
        assertThat(Flow.of(Sites.of(3, 60).build()).size()
                        - Flow.of(Sites.of(3, 30).build()).size())
                .isEqualTo(30 * (3 + 3 + 2 + 2));
    }

    private static String knocks(String result) {
        return IntStream.rangeClosed(11, 14)
                .boxed()
                .flatMap(n -> Stream.of(2379, 2380, 6443, 10250, 8472)
                        .map(port -> "198.51.100." + n + ":" + port + " " + result))
                .collect(Collectors.joining("\n"));
    }

    private List<Finding> judge(Sites sites) {
        return judge(sites.build(), Map.of());
    }

    private List<Finding> judge(Site site, Map<String, Recorded> others) {
        OpenPaths check = new OpenPaths();
        Map<String, Observations> seen = new HashMap<>();
        for (Check.Round round : check.rounds()) {
            Map<String, List<Probe<?>>> asked = round.probes(site, seen);
            roundTrips += asked.isEmpty() ? 0 : 1;
            asked.forEach((name, probes) ->
                    seen.merge(name, others.getOrDefault(name, host).to(probes), Observations::and));
        }
        return check.judgeTogether(site, seen);
    }
}
