package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs that must leave bare hosts as they were. */
class BareHostsIT {
    private static Lab lab;
    private static Snapshot bare;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2);
        bare = lab.files();
    }

    @AfterEach
    void hostsAreStillBare() {
        assertThat(lab.files().changedSince(bare)).isEmpty();
        assertThat(lab.serviceStarts().entries()).isEmpty();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    void preflightRaisesNoAlarmOnHealthyHosts() {
        assertThat(lab.inventory().provision("preflight").succeeded().alarms()).isEmpty();
    }

    @Test
    void aDryRunSaysWhatWouldChange() {
        Run run = lab.inventory().provision("up", "--dry-run").succeeded();

        assertThat(run.stagesThatWere("would-change")).contains("node1:etcd", "node1:control-plane", "node2:node");
        assertThat(run.stagesThatWere("changed", "failed")).isEmpty();
    }

    @Test
    void aStageNamesTheEarlierStageThatItNeeds() {
        Run run = lab.inventory().provision("up", "--stage", "control-plane").exited(3);

        assertThat(run.findings("stage-order"))
                .anySatisfy(finding -> assertThat(finding.message() + finding.evidence() + finding.fix())
                        .contains("etcd"));
    }

    @Test
    void aMistypedFlagStopsTheRunBeforeAnyChange() {
        Completed run = lab.inventory()
                .set("kube_apiserver_extra_args", List.of("--audit-log-maxaeg=30"))
                .provisionAsText("up");

        assertThat(run.exit()).as("%s", run).isEqualTo(3);
        assertThat(run.stdout() + run.stderr())
                .contains("error[component-flag]", "audit-log-maxaeg", "audit-log-maxage", "hosts.yaml:");
    }

    @Test
    void theInsecurePortIsRefusedInPreflight() {
        Run run = lab.inventory()
                .set("kube_apiserver_extra_args", List.of("--insecure-port=8080"))
                .provision("up")
                .exited(3)
                .found("component-flag", "node1", "unknown flag: --insecure-port");

        assertThat(run.alarms()).singleElement().satisfies(finding -> {
            assertThat(finding.stage()).isEqualTo("preflight");
            assertThat(finding.toString()).contains("1.24");
        });
        assertThat(run.stagesThatWere("changed")).isEmpty();
    }

    @Test
    void oneUnreachableHostStopsTheRunEverywhere() {
        Run run = lab.inventory()
                .setOn("node2", "ansible_port", 2222)
                .provision("up")
                .exited(3);

        assertThat(run.alarms()).extracting(Run.FindingEvent::host).containsExactly("node2");
    }
}
