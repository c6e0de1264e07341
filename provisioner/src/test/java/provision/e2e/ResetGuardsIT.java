package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What reset refuses and spares, on hosts that run no Kubernetes. */
@Tag("slow")
class ResetGuardsIT {
    private static final String MANIFEST = "/var/lib/provision/manifest";

    @Test
    void aStrangersHostAndADamagedManifestAreRefused(@TempDir Path folder) {
        try (Lab lab = Lab.start(2)) {
            LabHost ours = lab.host("node1");
            Snapshot bare = lab.files();
            LabInventory both = lab.inventory();
            both.provision("certs", "--renew").exited(3).found("certificates-none", null, "no daemon");
            LabInventory one = lab.inventory().group("kube_node", "node1");
            LabInventory other =
                    lab.inventory().group("kube_control_plane", "node2").group("kube_node", "node2");
            one.provision("up", "--stage", "prepare", "--stage", "certs").succeeded();
            other.provision("up", "--stage", "prepare").succeeded();
            ours.run("rm /etc/kubernetes/pki/ca.key; cp " + MANIFEST + " /run/sound");
            List<String> damage = List.of(
                    "file ", "tree /var/lib", "tree /srv/x/../y", "tree srv", "service --all", "sysctl /srv/x 1");
            ours.run("printf '%s\\n' '" + String.join("' '", damage) + "' >>" + MANIFEST);
            Snapshot before = lab.files();

            both.provision("reset", "--yes")
                    .exited(3)
                    .found("cluster-foreign", "node2", "names the control plane")
                    .found("reset-manifest", "node1", "tree /var/lib", "/../", "tree srv", "--all", "sysctl /srv/x");
            assertThat(lab.files().changedSince(before)).isEmpty();

            ours.run("cat /run/sound >" + MANIFEST);
            one.provision("reset", "--yes").succeeded();
            both.provision("reset", "--yes").exited(3).found("cluster-foreign", "node2", "control plane");
            other.provision("reset", "--yes").succeeded();
            assertThat(lab.files().changedSince(bare)).isEmpty();

            lab.host("node2").run("systemctl stop ssh");
            Path archive = folder.resolve("evidence.tar.gz");
            both.provision("support-bundle", archive.toString()).succeeded();
            assertThat(Completed.run(List.of("tar", "xzOf", archive.toString())).output())
                    .contains("init systemd", "not collected: cluster/nodes.txt", "\"host\":\"node2\"");
            both.provision("support-bundle", archive.toString()).exited(2).found("support-bundle-file", null, "exists");
        }
    }

    @Test
    void whatIsTheUsersStaysAndAPlaybooksStepsAreUndone(@TempDir Path folder) throws IOException {
        try (Lab lab = Lab.start(1)) {
            LabHost host = lab.host("node1");
            host.write("/lib/systemd/system/containerd.service", unit("/bin/sleep 9001"));
            host.write("/lib/systemd/system/theirs.service", unit("/bin/sleep 9002"));
            host.run("""
                    mkdir -p /var/lib/containerd/io.containerd.metadata.v1.bolt '/srv/a volume'
                    echo precious >'/srv/a volume/data'; echo old >/etc/theirs.conf; echo same >/etc/same.conf
                    systemctl daemon-reload; systemctl enable --now containerd""");
            Snapshot before = lab.files("/var/lib/containerd", "/opt/containerd");
            Path playbook = Files.writeString(folder.resolve("site.yaml"), """
                    stages:
                      - name: prepare
                      - name: mine
                        groups: [all]
                        steps:
                          - copy: {content: "new\\n", dest: /etc/theirs.conf}
                          - copy: {content: "same\\n", dest: /etc/same.conf, mode: "0600"}
                          - copy: {content: x, dest: /srv/made/deep/file}
                          - copy: {content: "%s", dest: /etc/systemd/system/mine.service}
                          - service: {name: mine, state: started, enabled: true}
                          - service: {name: theirs, state: started, enabled: true}
                      - name: binaries
                      - name: runtime
                    """.formatted(
                            unit("/bin/sleep 9003").replace("\n", "\\n")));
            LabInventory inventory = lab.inventory();
            inventory
                    .provision("up", "--playbook", playbook.toString(), "--skip-check", "runtime-foreign")
                    .succeeded();
            host.run("""
                    mkdir -p '/srv/aside/a b/mounted' /srv/aside/plain; ln -s '/srv/a volume' /srv/aside/link
                    mount --bind '/srv/a volume' '/srv/aside/a b/mounted'; echo 'tree /srv/aside' >>%s""".formatted(MANIFEST));

            inventory
                    .provision("reset", "--yes")
                    .succeeded()
                    .found("reset-spared", "node1", "/var/lib/containerd", "/srv/aside/a b/mounted, which is mounted");

            assertThat(host.run("ls /srv/aside")).isEqualTo("a b");
            host.run("umount '/srv/aside/a b/mounted'; rm -r /srv/aside");
            assertThat(lab.files("/var/lib/containerd", "/opt/containerd").changedSince(before))
                    .allMatch(path -> path.endsWith("wants/containerd.service"));
            assertThat(host.run("ps -eo args")).contains("sleep 9001").doesNotContain("9002", "9003", "bin/containerd");
            assertThat(host.run("systemctl is-enabled containerd")).isEqualTo("enabled");
            host.run("test -s /var/lib/containerd/io.containerd.metadata.v1.bolt/meta.db");
            assertThat(host.attempt("grep -rl . /var/lib/containerd/*content*/blobs")
                            .stdout())
                    .isEmpty();
        }
    }

    private static String unit(String command) {
        return "[Service]\nExecStart=" + command + "\n[Install]\nWantedBy=multi-user.target\n";
    }
}
