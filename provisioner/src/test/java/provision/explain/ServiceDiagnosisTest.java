package provision.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.ServiceState;
import provision.plan.Diagnosis;
import provision.plan.Site;
import provision.testing.Sites;

class ServiceDiagnosisTest {
    private static final String NOISE = "E0301 10:00:00.1 1 server.go:256] err=\"nodePortAddresses is unset\"\n";

    @Test
    void aCrashGetsItsKnownCauseAndFix() {
        Finding finding =
                diagnose(false, "failed (failed)", NOISE + "Error: listen tcp :10256: bind: address already in use");
        assertThat(finding.evidence()).contains(":10256", "[port-in-use]").doesNotContain("nodePortAddresses");
        assertThat(finding.fix()).contains("ss -ltnp", "journalctl -u kube-proxy");
    }

    @Test
    void anUnknownCrashIsQuotedWithoutTheNoise() {
        assertThat(diagnose(false, "failed (failed)", NOISE + "Error: something new")
                        .evidence())
                .contains("something new")
                .doesNotContain("nodePortAddresses", "cause:");
    }

    @Test
    void aStoppedServiceIsNotBlamedOnItsLog() {
        Finding finding = diagnose(true, "stop/waiting", NOISE + "Error: something old");
        assertThat(finding.message()).isEqualTo("kube-proxy is stopped");
        assertThat(finding.evidence()).doesNotContain("nodePortAddresses", "something old");
    }

    @Test
    void onlyTheProcessThatLostItsLeaseIsExcused() {
        Diagnosis scheduler = Controllers.SCHEDULER.diagnosis(
                Sites.of(1, 1).build(), Sites.of(1, 1).build().machines().get("node1"));
        String lost = "E0301 10:00:40.579470    5826 server.go:319] \"Leaderelection lost\"";

        assertThat(scheduler.excuse(5826, NOISE + lost, false).orElseThrow().evidence())
                .isEqualTo(lost);
        assertThat(scheduler.excuse(7, "F0301 10:00:00.1 7 controllermanager.go:279] leaderelection lost", false))
                .isPresent();
        assertThat(scheduler.excuse(826, lost, false)).isEmpty();
        assertThat(scheduler.excuse(5826, lost, true)).isEmpty();
        assertThat(scheduler.excuse(1, NOISE + lost, false)).isEmpty();
    }

    @Test
    void anApiserverMayLoseTheRaceForAnEmptyStore() {
        Site site = Sites.of(1, 1).build();
        Diagnosis server = ApiServer.DAEMON.diagnosis(site, site.machines().get("node1"));
        String lost = """
                E1230 11:33:24.813180    3298 run.go:72] "command failed" err="cannot create cluster IP allocator: \
                Operation cannot be fulfilled on serviceipallocations: another caller has already initialized the resource"
                """;

        assertThat(server.excuse(3298, lost, true)).map(Finding::id).contains("start-race");
        assertThat(server.excuse(3400, lost, true)).isEmpty();
    }

    private static Finding diagnose(boolean stopped, String state, String log) {
        Diagnosis.Suspect proxy =
                new Diagnosis.Suspect(Sites.of(1, 1).build().machines().get("node1"), "kube-proxy");
        Diagnosis.Evidence evidence = new Diagnosis.Evidence(
                proxy,
                Observation.present(new ServiceState(0, stopped, true, 0, List.of(), state)),
                Observation.present(log),
                true);
        return new ServiceDiagnosis(proxy, List.of())
                .explain(List.of(), List.of(evidence))
                .get(0);
    }
}
