package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.testing.LabArtifacts;

/**
 * Release 51b077a makes a cluster, a backup and a bundle, and this one takes them over. All three hosts are of the
 * control plane; node1 is behind ufw, and node2 behind firewalld.
 */
@Tag("slow")
class PreviousReleaseIT {
    private static final String[] HOSTS = {"node1", "node2", "node3"};
    private static final String CONTAINERS =
            "jsonpath={range ..containerStatuses[*]}{.containerID} {.restartCount}{\"\\n\"}{end}";

    @TempDir
    Path folder;

    @Test
    void whatItMadeGoesThroughStatusUpAndRestore() throws IOException {
        List<String> released = PreviousRelease.launcher(folder);
        String backup = folder.resolve("old.backup").toString();
        String bundle = folder.resolve("old.bundle").toString();
        Path artifacts = LabArtifacts.folder("1.34.3", "etcd=3.5.33", "containerd=1.7.24");
        try (Lab lab = Lab.start(3)) {
            raiseFirewalls(lab);
            LabInventory inventory = SafeDefaults.withSecrets(lab.inventory())
                    .group("kube_control_plane", HOSTS)
                    .set("artifacts_dir", artifacts.toString())
                    .set("manage_firewall", true)
                    .environment("XDG_CACHE_HOME", folder.resolve("cache").toString())
                    .program(released);
            inventory.provision("up").succeeded();
            Kubectl kubectl = inventory.kubectl();
            kubectl.serve("web", "node2");
            kubectl.run("create", "secret", "generic", "kept", "--from-literal=word=hidden");
            inventory.provision("backup", backup).succeeded();
            inventory.provision("bundle", bundle).succeeded();
            assertThat(lab.hosts()).allMatch(host -> host.listensOn(2379));

            Kubectl shared = new Kubectl(artifacts, Files.copy(kubectl.kubeconfig(), folder.resolve("shared.conf")));
            inventory.program(LabInventory.CHECKOUT).set("artifacts_dir", bundle);
            statusWarnsOnceForEachHostAndStillSeesAnEdit(lab, inventory);
            inventory.provision("rotate", "ca", "--yes").exited(3).found("rotation-unfit", "node1", "earlier release");
            upBringsTheDefaultsAndDisturbsNothing(lab, inventory);

            shared.run("get", "nodes");
            inventory.provision("access", "revoke", "kubernetes-admin").succeeded();
            inventory.provision("up").succeeded();
            assertThat(shared.attempt("get", "nodes").stderr()).contains("Forbidden");
            inventory.provision("rotate", "encryption", "--yes").succeeded();

            kubectl.run("delete", "secret", "kept");
            inventory
                    .provision("restore", backup, "--yes")
                    .succeeded()
                    .found("restore-lets-back", null, "kubernetes-admin");
            assertThat(kubectl.field("secret/kept", ".data.word")).isEqualTo("aGlkZGVu");
            assertThat(lab.hosts())
                    .allMatch(host -> host.run("ps -o user= -C etcd").equals("etcd"));
            kubectl.awaitPage("web", "web");
            inventory.provision("status").succeeded();
        }
    }

    private static void raiseFirewalls(Lab lab) {
        LabPackages.install(lab.host("node1"), "ufw");
        LabPackages.install(lab.host("node2"), "firewalld");
        lab.host("node1").run("ufw allow 22/tcp; ufw --force enable");
        lab.host("node2").run("systemctl start firewalld");
    }

    private static void statusWarnsOnceForEachHostAndStillSeesAnEdit(Lab lab, LabInventory inventory) {
        Run status = inventory.provision("status").succeeded();
        assertThat(status.findings("defaults-outdated"))
                .extracting(Run.FindingEvent::host)
                .containsExactlyInAnyOrder(HOSTS);

        lab.host("node3").run("echo '# edited' >>/etc/systemd/system/kube-scheduler.service");
        inventory.provision("status", "--limit", "node3").exited(1).found("drift", "node3", "kube-scheduler.service");
    }

    private static void upBringsTheDefaultsAndDisturbsNothing(Lab lab, LabInventory inventory) {
        Kubectl kubectl = inventory.kubectl();
        String containers = kubectl.run("get", "pods", "--all-namespaces", "-o", CONTAINERS);
        try (Writer writer = Writer.start(kubectl, lab.hosts())) {
            assertThat(inventory.provision("up").succeeded().process().stdout()).doesNotContain("Geheim");
            writer.assertNothingLostAndNoOutage();
        }
        Converged.assertSettled(inventory, lab.hosts());
        assertThat(kubectl.run("get", "pods", "--all-namespaces", "-o", CONTAINERS))
                .isEqualTo(containers);
        SafeDefaults.assertOn(lab.host("node3"), inventory);
        // This machine is in the hosts' subnet, and is no peer.
        for (String name : List.of("node1", "node2")) {
            assertThat(List.of(2379, 2380, 6443))
                    .filteredOn(lab.host(name)::listensOn)
                    .as(name)
                    .containsExactly(6443);
            lab.host("node3")
                    .run("for port in 2379 2380; do timeout 5 bash -c \": </dev/tcp/"
                            + lab.host(name).address() + "/$port\"; done");
        }
    }
}
