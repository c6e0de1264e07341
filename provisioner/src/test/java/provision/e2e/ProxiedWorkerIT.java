package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Day two on a cluster whose worker reaches the API through HAProxy. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProxiedWorkerIT {
    private static Lab lab;
    private static LabInventory inventory;
    private static LabHost worker;
    private static Snapshot original;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(5);
        worker = lab.host("node4");
        original = new Snapshot(worker.files());
        inventory = lab.inventory()
                .group("kube_control_plane", "node1", "node2", "node3")
                .group("kube_node", "node4");
        inventory.provision("up").succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void theFirstHostIsPoweredOffRemovedAndReplaced() {
        String kubelet = worker.serviceStarts().get("kubelet");
        lab.host("node1").container().stop();

        inventory.provision("remove-node", "node1", "--yes").succeeded();
        inventory.kubectl().serve("survivor", "node4");
        inventory
                .group("kube_control_plane", "node5", "node2", "node3")
                .provision("up")
                .succeeded();

        inventory.kubectl().awaitReadyNodes("node2", "node3", "node4", "node5");
        assertThat(worker.run("cat /etc/kubernetes/static-pods/*"))
                .contains(lab.host("node5").address())
                .doesNotContain(lab.host("node1").address());
        assertThat(worker.serviceStarts()).containsEntry("kubelet", kubelet);
    }

    @Test
    @Order(2)
    void aRestoreBringsAnObjectBack(@TempDir Path folder) {
        String backup = folder.resolve("backup").toString();
        Kubectl kubectl = inventory.kubectl();
        kubectl.run("create", "configmap", "kept", "--from-literal=word=plain");
        inventory.provision("backup", backup).succeeded();
        kubectl.run("delete", "configmap/kept");

        inventory.provision("restore", backup, "--yes").succeeded();

        assertThat(kubectl.field("configmap/kept", ".data.word")).isEqualTo("plain");
    }

    @Test
    @Order(3)
    void aResetTakesTheProxyAwayToo() {
        inventory.provision("reset", "--yes").succeeded();

        assertThat(new Snapshot(worker.files()).changedSince(original)).isEmpty();
        assertThat(worker.run("ps -eo comm,stat | grep -v ' Z'")).doesNotContain("haproxy");
    }
}
