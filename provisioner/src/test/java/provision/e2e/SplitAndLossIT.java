package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Three members come to grief in two ways, and each time the advice is followed. The second test needs the first. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SplitAndLossIT {
    private static final String[] HOSTS = {"node1", "node2", "node3"};

    @TempDir
    static Path folder;

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(3);
        inventory = lab.inventory().group("kube_control_plane", HOSTS);
        inventory.provision("up").succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void aSplitIsNamedAndMendedWithBothSidesKept() {
        String old = folder.resolve("old").toString();
        String newer = folder.resolve("newer").toString();
        inventory.provision("backup", old).succeeded();
        LabInventory older = lab.inventory().group("kube_node", "node1");
        lab.host("node1").run("systemctl stop etcd kube-apiserver");
        older.provision("restore", old, "--yes").exited(3).found("host-departed", "node2", "its etcd answers");
        older.provision("restore", old, "--yes", "--skip-check", "host-departed");
        new Etcdctl(lab.host("node2")).run("put majority value");

        Run refused = inventory
                .provision("up")
                .exited(3)
                .found("etcd-member-foreign", null, "node1 (takes writes)", "node2, node3 (takes writes)");
        assertThat(refused.findings()).noneMatch(finding -> finding.fix().matches("(?s).*(wipe|remove-node|reset).*"));
        inventory.provision("remove-node", "node2", "--yes").exited(3).found("etcd-member-foreign", null, "node2");
        inventory.provision("backup", newer).exited(3).found("etcd-member-foreign", null, "node1");
        inventory.provision("backup", newer, "--limit", "node2").succeeded();

        assertThat(inventory.provision("restore", newer, "--yes").succeeded().findings("restore-undo"))
                .hasSize(2);

        assertThat(new Etcdctl(lab.host("node1")).run("get majority --print-value-only"))
                .isEqualTo("value");
        inventory.provision("status").succeeded();
    }

    @Test
    @Order(2)
    void withTwoOfThreeWipedTheSurvivorsDataIsWhatComesBack() {
        String saved = folder.resolve("survivor").toString();
        inventory.kubectl().run("create", "secret", "generic", "last", "--from-literal=word=hidden");
        inventory
                .provision("reset", "--limit", "node1,node2", "--yes", "--skip-check", "reset-quorum")
                .succeeded();
        Map<String, String> wiped = lab.host("node1").files();

        Run refused = inventory.provision("up").exited(3).found("etcd-quorum", null, "with data: node3");

        assertThat(lab.host("node1").files()).isEqualTo(wiped);
        assertThat(refused.findings("etcd-quorum").get(0).fix()).contains("backup FILE --skip-check backup-quorum");
        inventory.provision("backup", saved, "--skip-check", "backup-quorum").succeeded();
        inventory.provision("restore", saved, "--yes").succeeded();
        inventory.kubectl().run("get", "secret/last");
        inventory.kubectl().awaitReadyNodes(HOSTS);
    }
}
