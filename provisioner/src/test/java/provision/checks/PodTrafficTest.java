package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.testing.Recorded.answers;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.node1;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Finding;
import provision.kube.Documents;
import provision.kube.KubePod;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class PodTrafficTest {

    private static final Site SITE = Sites.of(1, 2).build();

    private static KubePod pod(int number) {
        return new KubePod(Documents.parse("""
          {"metadata": {"name": "test-%1$d"}, "spec": {"nodeName": "node%1$d"}, "status": {"podIP": "10.244.%1$d.2"}}""".formatted(number)));
    }

    /** The first pod is well; the second answers as recorded. */
    private static List<Finding> ring(Recorded second) {
        return second.present("exec test-1", "")
                .judgedBy(PodTraffic.between(SITE, List.of(pod(1), pod(2)), "10.96.0.7", "test.svc"));
    }

    @Test
    void silenceFromEveryPodIsAPass() {
        assertThat(ring(answers().present("exec test-2", ""))).isEmpty();
    }

    @Test
    void eachPodCallsTheOthersAndAServicePortThatLeadsElsewhere() {
        assertThat(calls(3))
                .satisfiesExactly(
                        first -> assertThat(first).endsWith(" 81 test.svc 10.244.2.2 10.244.3.2"),
                        second -> assertThat(second).endsWith(" 80 test.svc 10.244.3.2 10.244.1.2"),
                        third -> assertThat(third).endsWith(" 80 test.svc 10.244.1.2 10.244.2.2"));
        assertThat(calls(100).get(0)).endsWith(" 10.244.33.2");
    }

    private static List<String> calls(int count) {
        List<KubePod> pods =
                IntStream.rangeClosed(1, count).mapToObj(PodTrafficTest::pod).toList();
        return PodTraffic.between(SITE, pods, "10.96.0.7", "test.svc").probes().stream()
                .map(probe -> probe.script().line())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "pod, pod-traffic, UDP 8472",
        "transport, pod-traffic, ethtool -K flannel.1 tx-checksum-ip-generic off",
        "mtu, pod-mtu, lower the MTU",
        "service, service-traffic, kube-proxy",
        "dns, dns-lookup, coredns"
    })
    void aLossIsReportedOnTheHostThatSent(String kind, String id, String fix) {
        Finding finding = error(
                ring(answers().present("exec test-2", kind + " 10.244.1.2 what was lost")),
                id,
                "from a pod on node2: what was lost");

        assertThat(finding.host()).isEqualTo("node2");
        assertThat(finding.fix()).contains(fix);
    }

    @ParameterizedTest
    @CsvSource({
        "error dialing backend: dial tcp 198.51.100.12:10250: i/o timeout, open TCP 10250",
        "error dialing backend: x509: certificate signed by unknown authority, serverTLSBootstrap",
        "unable to upgrade connection: Unauthorized, authentication",
        "cannot exec into a container in a completed pod, get events"
    })
    void aPodThatCannotBeAskedGetsTheFixForItsCause(String complaint, String fix) {
        assertThat(error(ring(answers().unknown("exec test-2", complaint)), "kubelet-unreachable", complaint)
                        .fix())
                .contains(fix);
    }

    @Test
    void theControlPlaneMustReachAService() {
        Expectation reached = PodTraffic.fromHost(SITE, node1(SITE), List.of(pod(1), pod(2)), "10.96.0.7");

        assertThat(answers()
                        .present("/hostname", "HTTP/1.1 200 OK\r\n\r\ntest-1")
                        .judgedBy(reached))
                .isEmpty();
        error(
                answers().present("/hostname", "HTTP/1.1 403 Forbidden\r\n\r\n").judgedBy(reached),
                "service-traffic",
                "403");
        error(
                answers()
                        .unknown("/hostname", "nothing accepts connections on 10.96.0.7:80")
                        .judgedBy(reached),
                "service-traffic",
                "10.96.0.7:80");
    }
}
