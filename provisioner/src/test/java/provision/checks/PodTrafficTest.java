package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.checks.Verdicts.error;
import static provision.checks.Verdicts.node1;
import static provision.testing.Recorded.answers;

import java.util.List;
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
                .judgedBy(PodTraffic.ring(SITE, List.of(pod(1), pod(2)), "10.96.0.7", "test.svc"));
    }

    @Test
    void silenceFromEveryPodIsAPass() {
        assertThat(ring(answers().present("exec test-2", ""))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "pod, pod-traffic, UDP 8472",
        "mtu, pod-mtu, lower the MTU",
        "service, service-traffic, kube-proxy",
        "dns, dns-lookup, coredns"
    })
    void aLossIsReportedOnTheHostThatSent(String kind, String id, String fix) {
        Finding finding = error(
                ring(answers().present("exec test-2", kind + " what was lost")),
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
        Expectation reached = PodTraffic.fromHost(node1(SITE), "10.96.0.7");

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
