package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.testing.Recorded.answers;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.hopeless;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.host.Probe;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.testing.Recorded;

class PodHealthTest {

    private static final String READY = """
        {"items": [{"status": {"podIP": "10.244.0.2", "containerStatuses": [{"ready": true}]}}]}""";
    private static final String CRASHING = """
        {"items": [{"metadata": {"name": "coredns-1"}, "spec": {"nodeName": "node2"},
                    "status": {"containerStatuses": [{"state": {"waiting": {"reason": "CrashLoopBackOff"}},
                                                      "lastState": {"terminated": {"message": "Loop detected"}}}]}}]}""";
    private static final String EVENTS = """
        {"items": [{"involvedObject": {"name": "coredns-1"}, "reason": "BackOff", "message": "restarting failed container"}]}""";

    private static Recorded dns(String status, String pods) {
        return answers()
                .present("/deployments/", "{\"status\": {" + status + "}}")
                .present("/pods?", pods)
                .present("/events", EVENTS);
    }

    @Test
    void dnsNeedsAnAvailablePodOfTheCurrentVersion() {
        assertThat(dns("\"availableReplicas\": 1, \"replicas\": 2, \"updatedReplicas\": 2", READY)
                        .judgedBy(PodHealth.dns()))
                .isEmpty();
        error(
                dns("\"availableReplicas\": 1, \"replicas\": 1, \"updatedReplicas\": 0", READY)
                        .judgedBy(PodHealth.dns()),
                "pod-not-running",
                "ready: 1");
    }

    @Test
    void aStatusThatOutlivedItsPodsIsNoPass() {
        error(
                dns("\"availableReplicas\": 1, \"replicas\": 1, \"updatedReplicas\": 1", "{}")
                        .judgedBy(PodHealth.dns()),
                "pod-not-running",
                "no pod was created");
    }

    @Test
    void aCrashingPodIsQuotedWithItsLastWarningAndEndsTheWait() {
        Recorded crashing = dns("", CRASHING);

        error(
                crashing.judgedBy(PodHealth.dns()),
                "pod-not-running",
                "coredns-1 on node2",
                "Loop detected",
                "BackOff: restarting");
        assertThat(hopeless(crashing, PodHealth.dns())).isTrue();
    }

    @Test
    void podsThatWereNeverMadeAreExplainedByTheirDeployment() {
        error(
                dns("\"conditions\": [{\"message\": \"exceeded quota\"}]", "{}").judgedBy(PodHealth.dns()),
                "pod-not-running",
                "no pod was created",
                "exceeded quota");
    }

    @Test
    void missingAnswersAreQuoted() {
        error(
                dns("", "").unknown("/pods?", "i/o timeout").judgedBy(PodHealth.dns()),
                "pod-not-running",
                "could not be listed: i/o timeout");
        error(
                dns("", READY).unknown("/deployments/", "i/o timeout").judgedBy(PodHealth.dns()),
                "pod-not-running",
                "i/o timeout");
    }

    @Test
    void everyTestPodMustBeReady() {
        Probe<List<KubePod>> pods = Kubectl.pods("app", "test");

        assertThat(answers().present("/pods?", READY).judgedBy(PodHealth.running(pods, 1)))
                .isEmpty();
        error(answers().present("/pods?", READY).judgedBy(PodHealth.running(pods, 2)), "pod-not-running", "ready: 1");
    }

    @Test
    void podsWaitForTheDefaultAccount() {
        assertThat(answers().present("serviceaccounts", "{}").judgedBy(PodHealth.serviceAccount()))
                .isEmpty();
        error(
                answers().unknown("serviceaccounts", "(NotFound)").judgedBy(PodHealth.serviceAccount()),
                "pod-not-running",
                "NotFound");
    }
}
