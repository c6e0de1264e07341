package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class QuorumLossIT {
    private static final String[] HOSTS = {"node1", "node2", "node3"};

    @Test
    void threeMembersComeBackAfterOneDiedAndAnotherLostItsData(@TempDir Path folder) {
        String backup = folder.resolve("backup").toString();
        try (Lab lab = Lab.start(4)) {
            LabInventory inventory =
                    lab.inventory().group("kube_control_plane", HOSTS).group("kube_node", HOSTS);
            inventory.provision("up").succeeded();
            inventory.kubectl().run("create", "secret", "generic", "kept", "--from-literal=word=hidden");

            lab.host("node1").container().stop();
            Await.until("the others have a leader", () -> new Etcdctl(lab.host("node2")).run("endpoint health"));
            inventory.provision("backup", backup).succeeded().found("backup-written", null, "at revision");

            lab.host("node2").run("systemctl stop etcd; rm -r /var/lib/etcd/member");
            inventory
                    .provision("restore", backup, "--yes")
                    .exited(3)
                    .found("restore-hosts", "node1", "could not be looked at");
            inventory.provision("backup", backup).exited(3).found("backup-quorum", null, "node3");
            inventory
                    .provision("backup", backup, "--skip-check", "backup-quorum")
                    .succeeded()
                    .found("backup-written", null, "from node3", "is now " + backup + ".");

            inventory
                    .setOn("node1", "ansible_host", lab.host("node4").address())
                    .provision("restore", backup, "--yes")
                    .succeeded()
                    .found("restore-kept", "node3", "/var/lib/etcd/before-restore-");

            assertThat(inventory.kubectl().field("secret/kept", ".data.word"))
                    .asBase64Decoded()
                    .asString()
                    .isEqualTo("hidden");
            assertThat(new Etcdctl(lab.host("node4")).run("member list").lines())
                    .hasSize(3)
                    .allMatch(member -> member.contains(", started, "))
                    .noneMatch(member -> member.contains(lab.host("node1").address()));
            inventory.kubectl().awaitReadyNodes(HOSTS);
            assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                    .isEmpty();
        }
    }
}
