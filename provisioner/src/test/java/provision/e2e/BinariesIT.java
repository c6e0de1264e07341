package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.testing.LabArtifacts;

/** Binaries that do not fit real hosts, and etcd data on hosts that are half set up. No Kubernetes is started. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BinariesIT {
    private static Lab lab;

    @TempDir
    Path folder;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2);
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    void onePreflightNamesEveryMisfit() throws IOException, InterruptedException {
        byte[] arm = Files.readAllBytes(lab.artifacts().resolve("cni/loopback"));
        arm[18] = (byte) 183;
        Path portmap = Files.copy(lab.artifacts().resolve("cni/portmap"), folder.resolve("portmap"));
        Files.writeString(folder.resolve("SHA256SUMS"), "1".repeat(64) + "  portmap\n");
        Path old = LabArtifacts.of("1.23.6", folder.resolve("cache"))
                .binary("kube-proxy", "amd64")
                .orElseThrow()
                .path();

        Run run = lab.inventory()
                .set("kube_version", "1.23")
                .set(
                        "artifacts",
                        Map.of(
                                "cni/loopback", at(Files.write(folder.resolve("loopback"), arm)),
                                "cni/portmap", at(portmap),
                                "cni/bridge",
                                        at(Files.writeString(folder.resolve("bridge"), "<Error>NoSuchKey</Error>")),
                                "cni/host-local", Map.of("sha256", "2".repeat(64)),
                                "ctr", at(altered("ctr", "GLIBC_2.34", "GLIBC_2.99")),
                                "containerd", at(altered("containerd", "libc.so.6", "libc.so.9")),
                                "kube-proxy", at(old)))
                .provision("preflight")
                .exited(3);

        assertNamed(run, "binary-arch", "built for arm64: " + folder.resolve("loopback"));
        assertNamed(run, "binary-checksum", "1".repeat(64) + " is in " + folder.resolve("SHA256SUMS"));
        assertNamed(run, "binary-checksum", "2".repeat(64) + " is in artifacts.cni/host-local.sha256");
        assertNamed(run, "binary-format", "(24 bytes) is text");
        assertNamed(run, "binary-glibc", "needs glibc 2.99; Debian GNU/Linux 12 (bookworm) has 2.36");
        assertNamed(run, "binary-library", "needed by containerd");
        assertNamed(run, "binary-version", "kube_version is 1.23");
        assertNamed(run, "version-skew", "kube-proxy is 1.23.6");
        assertNamed(run, "version-unsupported", "1.23.6: kube-proxy");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"debian-13, binary-glibc, needs glibc 2.38", "conda-forge, binary-library, lacks: seccomp_"})
    void realBuildsForOtherSystemsAreRefused(String build, String id, String evidence) {
        Path builds =
                Path.of(Completed.run(List.of(Lab.ROOT.resolve("lab/misfits").toString()))
                        .output());

        Run run = lab.inventory()
                .set("artifacts", Map.of("runc", at(builds.resolve("runc-" + build))))
                .provision("preflight")
                .exited(3);

        assertNamed(run, id, evidence);
    }

    @Test
    @Tag("slow")
    @Order(Integer.MAX_VALUE) // It alone changes the hosts.
    void aHalfFinishedRunIsOursAndWhatOthersAddIsNot() throws IOException {
        LabHost second = lab.host("node2");
        LabInventory inventory = lab.inventory().group("kube_node", "node1").group("etcd", "node1", "node2");

        Map<String, ?> unusable = Map.of("etcdctl", at(altered("etcdctl", "GLIBC_2.34", "GLIBC_2.99")));
        inventory.set("artifacts", unusable);
        Run waived = inventory
                .provision("up", "--skip-check", "binary-glibc", "--stage", "prepare", "--stage", "binaries")
                .exited(1);
        assertNamed(waived, "binary-unusable", "version `GLIBC_2.99' not found");
        inventory.unset("artifacts");

        second.run("""
                    etcd --data-dir /var/lib/etcd >/tmp/etcd.log 2>&1 &
                    until grep -q 'ready to serve' /tmp/etcd.log; do kill -0 $!; sleep 0.1; done
                    kill $!; wait""");
        // The id that etcd gives a cluster of one member with every default.
        assertNamed(inventory.provision("preflight").exited(3), "etcd-data-foreign", "etcd cluster cdf818194e3a8c32");
        second.run("mv /var/lib/etcd /var/lib/other");

        inventory
                .provision("up", "--stage", "binaries", "--stage", "certs", "--stage", "etcd")
                .succeeded();
        assertThat(inventory.provision("preflight").succeeded().findings())
                .noneMatch(finding -> finding.id()
                        .matches("(binary|version|port|etcd-data|etcd-member|runtime|kubelet|cni|installer)-.*"));
        Run replacing = inventory
                .set("artifacts", unusable)
                .provision("up", "--skip-check", "binary-glibc", "--stage", "binaries", "-l", "node2")
                .exited(1);
        assertNamed(replacing, "change-failed", "the old one stays");
        second.run("/usr/local/bin/etcdctl version");
        inventory.unset("artifacts");

        second.run(
                "systemctl kill -s KILL etcd; systemctl stop etcd; rm -r /var/lib/etcd; mv /var/lib/other /var/lib/etcd");
        assertNamed(inventory.provision("preflight").exited(3), "etcd-member-foreign", "cdf818194e3a8c32: node2");
    }

    private static void assertNamed(Run run, String id, String evidence) {
        assertThat(run.findings(id))
                .as("%s in %s", id, run.process())
                .anySatisfy(finding -> assertThat(finding.evidence()).contains(evidence));
    }

    private static Map<String, String> at(Path file) {
        return Map.of("path", file.toString());
    }

    /** A real binary that asks the loader for something else. The lab's builds are static, so it is Debian's. */
    private Path altered(String name, String need, String other) throws IOException {
        String bytes =
                Files.readString(LabArtifacts.folder("containerd=1.7.24").resolve(name), StandardCharsets.ISO_8859_1);
        assertThat(bytes.contains(need)).as("%s needs %s", name, need).isTrue();
        return Files.writeString(folder.resolve(name), bytes.replace(need, other), StandardCharsets.ISO_8859_1);
    }
}
