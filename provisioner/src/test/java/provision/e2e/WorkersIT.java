package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A worker joins and leaves. Each test builds on the last. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WorkersIT {
    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(2);
        inventory = lab.inventory().group("kube_node", "node1");
        inventory.provision("up").succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void aNewWorkerRestartsNothingElsewhere() {
        Map<String, String> before = lab.host("node1").serviceStarts();

        inventory.group("kube_node", "node1", "node2").provision("up").succeeded();

        inventory.kubectl().awaitReadyNodes("node1", "node2");
        assertThat(lab.host("node1").serviceStarts()).isEqualTo(before);
    }

    @Test
    @Order(2)
    void aWorkerThatLeftTheInventoryIsReportedAndStays() {
        inventory.group("kube_node", "node1");

        inventory.provision("up").exited(3).found("host-departed", "node2", "is Ready");
        inventory.provision("status").exited(1).found("host-departed", "node2", "is Ready");
        inventory
                .provision("remove-node", "node2", "--dry-run")
                .succeeded()
                .found("host-not-wiped", "node2", "how to reach it");
        Run typo = inventory.provision("remove-node", "noed2", "--yes").exited(3);

        assertThat(typo.findings("host-unknown").get(0).fix()).contains("did you mean \"node2\"");
        assertThat(inventory.kubectl().field("node/node2", ".spec.unschedulable"))
                .isEmpty();
    }

    @Test
    @Order(3)
    void aLiveWorkerIsDrainedAndWipedOnceItsBudgetAllows() {
        Kubectl kubectl = inventory.group("kube_node", "node1", "node2").kubectl();
        kubectl.serve("guarded", "node2");
        kubectl.run("create", "poddisruptionbudget", "strict", "--selector=run=guarded", "--min-available=1");
        Await.until(
                "the budget counts its pod",
                () -> assertThat(kubectl.field("pdb/strict", ".status.currentHealthy"))
                        .isEqualTo("1"));
        inventory.provision("remove-node", "node2", "--yes").exited(3).found("disruption-budget", null, "guarded");
        kubectl.run("delete", "pdb/strict");
        kubectl.run("delete", "pod/guarded", "--grace-period=1");
        kubectl.run(
                "create",
                "deployment",
                "mover",
                "--image=lab.invalid/busybox:1.37.0",
                "--replicas=2",
                "--",
                "sh",
                "-c",
                "trap exit TERM; sleep 3600 & wait");
        Await.until(
                "a pod runs on the worker",
                () -> assertThat(kubectl.run("get", "pods", "--field-selector=spec.nodeName=node2"))
                        .contains("Running"));
        assertThat(inventory.provision("remove-node", "node2").findings("not-confirmed"))
                .hasSize(1);

        inventory.provision("remove-node", "node2", "--yes").succeeded();

        kubectl.awaitReadyNodes("node1");
        assertThat(lab.host("node2").serviceStarts()).isEmpty();
        Await.until(
                "its pods run elsewhere",
                () -> assertThat(kubectl.field("deployment/mover", ".status.readyReplicas"))
                        .isEqualTo("2"));
        assertThat(inventory
                        .provision("remove-node", "node2", "--yes")
                        .succeeded()
                        .stagesThatWere("changed"))
                .isEmpty();
    }
}
