package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A change and a reboot on three control-plane hosts and a worker, while an application answers. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LargerRolloutIT {
    private static final String FIRST = "node4";

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(4);
        inventory = lab.inventory()
                .group("kube_control_plane", "node1", "node2", "node3")
                .set("serial", "75%");
        inventory.provision("up").succeeded();
        Shop.open(inventory, lab.hosts());
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void aHarmlessEditReachesOneNodeAndThenTheRestTogether() {
        inventory.set("kubelet_extra_args", List.of("--max-pods=120"));
        Run dry = inventory.provision("up", "--dry-run", "--exit-code").exited(5);
        assertThat(dry.findings("rollout-plan"))
                .extracting(Run.FindingEvent::evidence)
                .containsExactly("1. node4: restart kubelet\n2. node1, node2, node3: restart kubelet");
        assertThat(dry.summary().path("changed").asInt()).isGreaterThanOrEqualTo(4);

        try (Visitor visitor = new Visitor(lab.hosts(), Shop.PORT)) {
            assertThat(inventory.provision("up").succeeded().alarms()).isEmpty();
            visitor.assertFailedAtMostAt();
        }

        assertThat(inventory
                        .kubectl()
                        .field("nodes", ".items[*].status.capacity.pods")
                        .split(" "))
                .hasSize(4)
                .containsOnly("120");
        assertThat(lab.hosts())
                .allSatisfy(
                        host -> assertThat(host.run("ls /var/lib/provision")).doesNotContain("rollout", "previous"));
    }

    @Test
    @Order(2)
    void everyHostIsRebootedOnceThoughTheRunIsKilledAndNoWriteIsLost() {
        Snapshot starts = lab.serviceStarts();
        String[] options = {"--yes", "--run", "echo ran >>/root/runs"};
        try (Writer writer = Writer.start(inventory.kubectl(), lab.hosts().subList(0, 3))) {
            try (Running run = inventory.start("reboot", options)) {
                run.await("\"event\":\"change\"", "node1", "\"reboot\"", "\"description\":\"reboot\"")
                        .kill();
            }
            String booted = lab.host("node1").serviceStarts().get("containerd");

            Run run = inventory.provision("reboot", options).succeeded();

            writer.assertNothingLostAndNoOutage();
            assertThat(run.stagesThatWere("skipped")).containsExactly(FIRST + ":reboot");
            assertThat(lab.host("node1").serviceStarts()).containsEntry("containerd", booted);
        }
        assertThat(lab.serviceStarts().changedSince(starts))
                .contains("node1:etcd", "node2:etcd", "node3:etcd", "node4:kubelet");
        assertThat(lab.hosts())
                .allSatisfy(host -> assertThat(host.run("cat /root/runs")).isEqualTo("ran"));
        assertThat(inventory.kubectl().field("nodes", ".items[*].spec.unschedulable"))
                .isEmpty();
        Shop.await(inventory, lab.hosts());
        assertThat(inventory
                        .provision("reboot", "--yes", "--if-required")
                        .succeeded()
                        .stagesThatWere("changed"))
                .isEmpty();
    }
}
