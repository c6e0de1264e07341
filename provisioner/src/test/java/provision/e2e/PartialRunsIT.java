package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One story, in order: a cluster is built without node3, which then fails to join, is mended, and joins. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PartialRunsIT {
    /** A kubelet dies when its --config-dir is missing, as this one is on node3. */
    private static final String DROP_INS = "/etc/kubelet-drop-ins";

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(3);
        lab.host("node1").run("mkdir " + DROP_INS);
        lab.host("node2").run("mkdir " + DROP_INS);
        inventory = lab.inventory().set("kubelet_extra_args", List.of("--config-dir=" + DROP_INS));
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void aLimitLeavesTheOtherHostAlone() {
        Snapshot before = new Snapshot(lab.host("node3").files());

        inventory.provision("up", "--limit", "node1,node2").succeeded();

        inventory.kubectl().awaitReadyNodes("node1", "node2");
        assertThat(new Snapshot(lab.host("node3").files()).changedSince(before)).isEmpty();
    }

    @Test
    @Order(2)
    void aDyingServiceIsExplainedWithItsOwnLogWithinSeconds() {
        Snapshot before = lab.serviceStarts();

        Run run = inventory.provision("up").exited(1);
        Instant reported = Instant.now();

        assertThat(run.stagesThatWere("failed")).containsExactly("node3:node");
        assertThat(run.findings("service-unhealthy")).singleElement().satisfies(finding -> {
            assertThat(finding.host()).isEqualTo("node3");
            assertThat(finding.message()).contains("kubelet");
            assertThat(finding.evidence()).contains(DROP_INS, "no such file or directory");
        });
        String death = lab.host("node3")
                .run("journalctl -u kubelet -o short-unix | grep -m 1 'Main process exited' | cut -d . -f 1");
        assertThat(Duration.between(Instant.ofEpochSecond(Long.parseLong(death)), reported))
                .isLessThan(Duration.ofSeconds(20));
        assertThat(lab.serviceStarts().changedSince(before)).allMatch(service -> service.startsWith("node3:"));
    }

    @Test
    @Order(3)
    void retryRunsTheFailedStageThereAndNothingElse() {
        Snapshot before = lab.serviceStarts();
        lab.host("node3").run("mkdir " + DROP_INS);

        Run run = inventory.provision("retry").succeeded();

        assertThat(run.stagesThatWere("ok", "changed", "failed"))
                .filteredOn(stage -> !stage.endsWith(":preflight"))
                .containsExactly("node3:node");
        assertThat(lab.serviceStarts().changedSince(before)).isSubsetOf("node3:kubelet", "node3:kube-proxy");
        assertThat(inventory.kubectl().field("node/node3", ".status.nodeInfo.kubeletVersion"))
                .startsWith("v1.");
    }

    @Test
    @Order(4)
    void theAddedWorkerCarriesTrafficOnceUpHasFinished() {
        inventory.provision("up").succeeded();

        Kubectl kubectl = inventory.kubectl();
        kubectl.awaitReadyNodes("node1", "node2", "node3");
        kubectl.serve("old", "node2");
        kubectl.serve("added", "node3");
        kubectl.awaitPage("old", "added");
        kubectl.awaitPage("added", "old");
    }
}
