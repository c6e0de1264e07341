package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class OneHostIT {
    /** The part of the password that no quoting or escaping changes. */
    private static final String SECRET = "s3cret";

    @Test
    void aUserWithASudoPasswordRunsAClustersWholeLifeThroughABastion(@TempDir Path tools) throws IOException {
        try (Lab lab = Lab.start(2)) {
            LabHost host = lab.host("node1");
            LabHost bastion = lab.host("node2");
            SshOperator.addUser(bastion, "guest");
            bastion.run("rm /root/.ssh/authorized_keys /home/guest/.ssh/authorized_keys");
            addAwkwardAdmin(host);
            closeToController(bastion, "tcp dport != 22");
            closeToController(host, "");
            assertThat(host.listensOn(22)).isFalse();
            LabInventory inventory = lab.inventory()
                    .group("kube_node", "node1")
                    .group("bastion", "node2")
                    .setOn("node1", "ansible_user", "deploy")
                    .setOn("node1", "ansible_become_password", SshOperator.PASSWORD)
                    .setOn("node2", "ansible_user", "guest")
                    .setOn("node2", "ansible_password", SshOperator.PASSWORD);
            // sudo notes whom it has lectured.
            Snapshot original = new Snapshot(host.files("/var/lib/sudo"));
            host.run("systemd-run -u argv sh -c 'while sleep 0.3; do ps -eww -o args; done >/run/argv'");

            Completed run = inventory.provisionAsText("up", "-v");

            assertThat(run.exit()).as("%s", run).isZero();
            assertThat(run.toString()).doesNotContain(SECRET);
            assertThat(host.run("systemctl stop argv; sort -u /run/argv"))
                    .contains("sudo")
                    .doesNotContain(SECRET);
            assertThat(host.run("journalctl --no-pager")).contains("COMMAND=").doesNotContain(SECRET);
            assertThat(bastion.run("journalctl --no-pager"))
                    .contains("Accepted password")
                    .doesNotContain(SECRET);
            assertThat(inventory.stateFolder().resolve("runs")).isNotEmptyDirectory();
            Completed search = Completed.run(
                    List.of("grep", "-rl", SECRET, inventory.stateFolder().toString()));
            assertThat(search.exit()).as("%s", search).isEqualTo(1);
            Kubectl kubectl = kubectlOn(host, tools);
            kubectl.awaitReadyNodes("node1");
            assertThat(kubectl.field("node/node1", ".spec.taints")).isEmpty();
            kubectl.serve("web", "node1");
            // The packets turn back to the pod that sent them, which takes a bridge in hairpin mode.
            kubectl.awaitPage("web", "web");
            assertThat(host.run("find /etc/kubernetes /usr/local/bin /var/lib/provision -user deploy"))
                    .isEmpty();
            assertThat(host.listensOn(6443)).isFalse();

            aRestoreBringsASecretBack(
                    inventory, kubectl, tools.resolve("backup").toString());
            String certificate = host.run("cat /etc/kubernetes/pki/apiserver.crt");
            inventory.provision("certs", "--renew").succeeded();
            assertThat(host.run("cat /etc/kubernetes/pki/apiserver.crt")).isNotEqualTo(certificate);
            // This test's own kubectl made it, so a reset would spare it.
            host.run("rm -r /etc/kubernetes/kubectl-cache");
            inventory.provision("reset", "--yes").succeeded();
            assertThat(new Snapshot(host.files("/var/lib/sudo")).changedSince(original))
                    .isEmpty();
        }
    }

    private static void aRestoreBringsASecretBack(LabInventory inventory, Kubectl kubectl, String backup) {
        kubectl.run("create", "secret", "generic", "kept", "--from-literal=word=hidden");
        inventory.provision("backup", backup).succeeded();
        kubectl.run("delete", "secret/kept");

        inventory.provision("restore", backup, "--yes").succeeded();

        assertThat(kubectl.field("secret/kept", ".data.word")).isEqualTo("aGlkZGVu");
    }

    private static void addAwkwardAdmin(LabHost host) {
        SshOperator.addUser(host, "deploy", "Defaults:deploy requiretty, umask=077", "deploy ALL=(ALL) ALL");
        host.run("""
                rm /root/.ssh/authorized_keys
                usermod -s /bin/bash deploy
                echo 'echo welcome; umask 077' >/home/deploy/.bashrc
                mount -t tmpfs -o noexec none /tmp
                sed -i -e /^Subsystem/d -e '1i MaxSessions 2' /etc/ssh/sshd_config
                systemctl restart ssh""");
    }

    /** The controller has the first address of the lab's network. */
    private static void closeToController(LabHost host, String ports) {
        host.run("""
                nft add table ip closed
                nft add chain ip closed in '{ type filter hook input priority 0; }'
                nft add rule ip closed in ip saddr %s %s drop""".formatted(host.address().replaceFirst("\\d+$", "1"), ports));
    }

    private static Kubectl kubectlOn(LabHost host, Path tools) throws IOException {
        String script = "#!/bin/sh\nexec docker exec " + host.container().getContainerId() + " kubectl \"$@\"\n";
        Files.setPosixFilePermissions(
                Files.writeString(tools.resolve("kubectl"), script), PosixFilePermissions.fromString("rwx------"));
        return new Kubectl(tools, Path.of("/etc/kubernetes/admin.conf"));
    }

    @Test
    void aClusterWithoutAPodNetworkSaysWhatItWaitsFor() throws IOException {
        try (Lab lab = Lab.start(1)) {
            LabInventory inventory = lab.inventory().set("kube_network_plugin", "none");
            Run run = inventory
                    .provision("up")
                    .succeeded()
                    .found("pod-network-none", null, "kube_network_plugin is none");

            assertThat(run.alarms()).isEmpty();
            onlyOurEntriesOfTheKubeconfigChange(inventory);
        }
    }

    private static void onlyOurEntriesOfTheKubeconfigChange(LabInventory inventory) throws IOException {
        Kubectl kubectl = inventory.kubectl();
        Path file = kubectl.kubeconfig();
        String ours = kubectl.context("node1");
        // As it was written before names were unique.
        Files.writeString(file, Files.readString(file).replaceAll("@\\w{8}|    contexts:\n    - .*\n", ""));
        kubectl.run("config", "set-credentials", "me", "--token=0123");
        kubectl.run("config", "set-context", "work", "--cluster=node1", "--user=admin", "--namespace=kube-system");
        kubectl.run("config", "use-context", "work");

        inventory.provision("up").succeeded();
        assertThat(kubectl.run("config", "get-contexts", "-o", "name").lines()).containsOnly(ours, "work");
        assertThat(kubectl.run("get", "configmaps")).contains("extension-apiserver-authentication");

        String sound = Files.readString(file);
        Files.writeString(file, sound + " typo: [");
        inventory.provision("up").exited(3).found("kubeconfig-invalid", null, "line");
        inventory.provision("retry").exited(3).found("kubeconfig-invalid", null, "line");
        inventory.provision("certs", "--renew").succeeded().found("kubeconfig-invalid", null, "line");
        assertThat(file).hasContent(sound + " typo: [");

        Files.writeString(file, sound);
        inventory.provision("reset", "--yes").succeeded();
        assertThat(kubectl.run("config", "view", "--raw"))
                .contains("name: work", "0123")
                .doesNotContain("-data", "name: " + ours);
    }

    @Test
    void aNodePastAnEvictionThresholdIsAWarning() {
        try (Lab lab = Lab.start(1)) {
            LabInventory inventory = lab.inventory();
            inventory.provision("up").succeeded();
            inventory
                    .set("kubelet_config", Map.of("evictionHard", Map.of("pid.available", "1G")))
                    .provision("up", "--stage", "node")
                    .succeeded();
            Await.until(
                    "the kubelet notices",
                    () -> assertThat(inventory.kubectl().field("node/node1", ".status.conditions"))
                            .contains("KubeletHasInsufficientPID"));

            inventory.provision("status").found("node-pressure", "node1", "PIDPressure");
        }
    }
}
