package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Hosts that have a cluster's id and keys, and run nothing. */
class WrongClusterIT {
    private static final String[] KEYS_ONLY = {"--stage", "prepare,certs"};

    @Test
    void anAddressThatNowLeadsToAnotherClusterIsRefused() throws IOException {
        try (Lab lab = Lab.start(2)) {
            LabInventory ours = lab.inventory().group("kube_node", "node1");
            LabInventory theirs = lab.inventory()
                    .group("kube_node", "node1")
                    .setOn("node1", "ansible_host", lab.host("node2").address());
            ours.provision("up", KEYS_ONLY).succeeded();
            theirs.provision("up", KEYS_ONLY).succeeded();
            ours.provision("kubeconfig").succeeded();
            Path kubeconfig = ours.stateFolder().resolve("kubeconfig");
            String credentials = Files.readString(kubeconfig);
            String id = lab.host("node1").run("sed -n 's/^cluster //p' /var/lib/provision/cluster");
            ours.provision("reset")
                    .exited(2)
                    .found(
                            "not-confirmed",
                            null,
                            id,
                            "node1 at " + lab.host("node1").address());
            Snapshot before = lab.files();

            ours.setOn("node1", "ansible_host", lab.host("node2").address());
            ours.provision("reset", "--yes")
                    .exited(3)
                    .found("state-folder-foreign", null, id, lab.host("node2").address());
            ours.provision("kubeconfig").exited(3).found("state-folder-foreign", null, id);
            // So the folder was before it held the id.
            Files.delete(ours.stateFolder().resolve("provision-cluster"));
            ours.provision("reset", "--yes").exited(3).found("state-folder-foreign", null, "did not issue");

            assertThat(lab.files().changedSince(before)).isEmpty();
            assertThat(kubeconfig).hasContent(credentials);
            ours.provision("kubeconfig", "--skip-check", "state-folder-foreign").succeeded();
            ours.provision("reset", "--yes").succeeded();
        }
    }

    @Test
    void aLimitMakesNoNewKeysForAWipedControlPlane() {
        try (Lab lab = Lab.start(2)) {
            LabInventory inventory = lab.inventory();
            inventory
                    .provision("up", "--stage", "prepare,certs", "--limit", "node1")
                    .succeeded();
            inventory.provision("up", KEYS_ONLY).succeeded();
            lab.host("node1").run("rm -r /etc/kubernetes /var/lib/provision");

            Run refused = lab.inventory()
                    .provision("up", "--limit", "node1")
                    .exited(3)
                    .found("cluster-keys", null, "node2");
            assertThat(refused.findings("cluster-keys").get(0).fix()).contains("provision restore");

            lab.host("node2").run("systemctl stop ssh");
            inventory.provision("up", "--limit", "node1").exited(3).found("cluster-keys", null, "not reached: node2");
            assertThat(lab.host("node1").attempt("test -e /etc/kubernetes").exit())
                    .isOne();
        }
    }
}
