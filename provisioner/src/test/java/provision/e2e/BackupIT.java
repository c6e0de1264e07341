package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One member, reached as a sudo user, whose data folder is a mount point and whose Secrets are under the user's own key. A worker joins after the backup. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BackupIT {
    private static final String OWN_KEY = "/etc/mine/keys.yaml";

    private static Lab lab;
    private static LabHost host;
    private static LabInventory inventory;
    private static Path backup;

    @BeforeAll
    static void buildCluster(@TempDir Path folder) {
        backup = folder.resolve("the cluster.backup");
        lab = Lab.start(3);
        host = lab.host("node1");
        host.run("mkdir /data && mount -t tmpfs -o size=4g,noexec none /data");
        host.run("mkdir /etc/mine");
        host.write(OWN_KEY, """
                apiVersion: apiserver.config.k8s.io/v1
                kind: EncryptionConfiguration
                resources: [{resources: [secrets], providers: [{aescbc: {keys: [{name: mine, secret: MDEyMzQ1Njc4OWFiY2RlZg==}]}}]}]
                """);
        inventory = withOwnKey(on("node1")).set("ansible_user", "ops").set("etcd_data_dir", "/data");
        inventory.provision("up").succeeded();
        inventory.kubectl().run("create", "configmap", "kept", "--from-literal=word=plain");
        inventory.kubectl().run("create", "secret", "generic", "kept", "--from-literal=word=hidden");
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void aBackupNeedsNoArtifactsAndLeavesNothingOnTheHost() throws IOException {
        inventory.provision("backup", backup.toString(), "--dry-run").succeeded();
        assertThat(backup.getParent()).isEmptyDirectory();

        inventory
                .provision("backup", backup.toString(), "-e", "artifacts_dir=/nowhere")
                .succeeded()
                .found("backup-written", null, "from node1", "Kubernetes 1.", OWN_KEY);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rw-------");
        assertThat(host.run("find /var/lib/provision /var/tmp /data -name '*-snapshot*' -o -name snapshot.db"))
                .isEmpty();
    }

    @Test
    @Order(2)
    void whatCannotBeRestoredOrIsNotAgreedToTouchesNothing(@TempDir Path folder) throws IOException {
        Snapshot before = lab.serviceStarts();
        byte[] bytes = Files.readAllBytes(backup);
        bytes[bytes.length / 2] ^= 1;
        Path damaged = Files.write(folder.resolve("damaged"), bytes);

        inventory
                .provision("restore", damaged.toString(), "--yes")
                .exited(3)
                .found("backup-damaged", null, damaged.toString());
        inventory
                .provision("restore", backup.toString(), "--yes", "-e", "dns_domain=other.test")
                .exited(3)
                .found("backup-setting", null, "cluster.local", "other.test");
        inventory.provision("restore", backup.toString()).found("not-confirmed", null, "node1");
        assertThat(inventory
                        .provision("restore", backup.toString(), "--dry-run")
                        .succeeded()
                        .stagesThatWere("would-change"))
                .contains("node1:restore-swap");

        assertThat(lab.serviceStarts().changedSince(before)).isEmpty();
        assertThat(host.run("ls /data /var/lib/provision")).doesNotContain("restor");
    }

    @Test
    @Order(3)
    void aKilledRestoreKeepsUpOutAndTheSameCommandBringsObjectsBack() {
        Kubectl kubectl = inventory.kubectl();
        inventory.group("kube_node", "node1", "node3").provision("up").succeeded();
        kubectl.run("delete", "configmap/kept", "secret/kept");
        kubectl.run("create", "configmap", "later");
        long revision = Long.parseLong(kubectl.field("configmap/later", ".metadata.resourceVersion"));
        Snapshot before = lab.serviceStarts();

        try (Running restore = inventory.start("restore", backup.toString(), "--yes")) {
            restore.await("restore-stop", "stop kube-controller-manager");
        }
        inventory.provision("up").exited(3).found("restore-unfinished", null, "node1", backup.toString());
        Run run = inventory
                .provision("restore", backup.toString(), "--yes")
                .succeeded()
                .found("restore-kept", "node1", "/data/before-restore-")
                .found("restore-undo", null, host.run("echo /var/lib/provision/backups/*"));

        assertKept(kubectl);
        assertThat(run.alarms()).noneMatch(finding -> finding.id().startsWith("restore"));
        assertThat(kubectl.attempt("get", "configmap/later").stderr()).contains("NotFound");
        kubectl.run("create", "configmap", "next");
        assertThat(Long.parseLong(kubectl.field("configmap/next", ".metadata.resourceVersion")))
                .isGreaterThan(revision);
        assertThat(lab.serviceStarts().changedSince(before))
                .contains("node1:kubelet", "node1:kube-proxy", "node1:kube-scheduler", "node3:kubelet")
                .doesNotContain("node1:containerd");
        kubectl.awaitReadyNodes("node1", "node3");
        host.run("grep -qa configmaps/default/later /data/before-restore-*/member/snap/db");
        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .isEmpty();
    }

    @Test
    @Order(4)
    void aFreshHostWithAnotherNameAndAddressBecomesTheCluster() {
        String address = host.address();
        host.container().stop();
        lab.host("node3").container().stop();
        LabInventory fresh = on("node2");
        fresh.provision("restore", backup.toString(), "--yes").exited(3).found("backup-setting", "node2", OWN_KEY);
        withOwnKey(fresh).provision("restore", backup.toString(), "--dry-run").succeeded();

        fresh.provision("restore", backup.toString(), "--yes")
                .succeeded()
                .found("restore-stale-node", null, "node1", "not Ready");
        assertThat(fresh.kubectl().field("node/node1", ".metadata.annotations.provision/last-address"))
                .isEqualTo(address);

        assertKept(fresh.kubectl());
        fresh.kubectl().run("delete", "node/node1");
        fresh.kubectl().awaitReadyNodes("node2");
    }

    private static LabInventory withOwnKey(LabInventory plain) {
        return plain.set("kube_apiserver_extra_args", List.of("--encryption-provider-config=" + OWN_KEY));
    }

    private static LabInventory on(String name) {
        return lab.inventory().group("kube_control_plane", name).group("kube_node", name);
    }

    private static void assertKept(Kubectl kubectl) {
        assertThat(kubectl.field("configmap/kept", ".data.word")).isEqualTo("plain");
        assertThat(kubectl.field("secret/kept", ".data.word"))
                .asBase64Decoded()
                .asString()
                .isEqualTo("hidden");
    }
}
