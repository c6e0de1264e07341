package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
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
import provision.testing.LabArtifacts;

/** Changes that pass every check beforehand, and fail on a running member. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RollbackIT {
    private static final String SUMS = "cd /usr/local/bin; sha256sum kube-scheduler /etc/systemd/system/kube-sch*";

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void buildControlPlane() {
        lab = Lab.start(3);
        lab.hosts().forEach(host -> host.write("/etc/nonsense.yaml", "[ this is no configuration"));
        inventory = lab.inventory().group("kube_control_plane", "node1", "node2", "node3");
        up().succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    private static Run up(String... options) {
        String[] all = Arrays.copyOf(options, options.length + 1);
        all[options.length] = "--stage=prepare,binaries,certs,etcd,control-plane";
        return inventory.provision("up", all);
    }

    private static List<String> sums() {
        return lab.hosts().stream().map(host -> host.run(SUMS)).toList();
    }

    @Test
    @Order(1)
    void aBinaryThatFailsIsTakenBackOnEveryHost(@TempDir Path folder) throws IOException {
        Path other = Files.copy(lab.artifacts().resolve("kube-scheduler"), folder.resolve("kube-scheduler"));
        Files.writeString(other, "\n", StandardOpenOption.APPEND);
        List<String> sums = sums();
        Snapshot starts = lab.serviceStarts();

        Run run = up("-e", """
                {"artifacts": {"kube-scheduler": {"path": "%s"}},
                 "kube_scheduler_extra_args": ["--config=/etc/nonsense.yaml"]}""".formatted(other))
                .exited(1)
                .found("rolled-back", "node1", "/usr/local/bin/kube-scheduler", "kube-scheduler.service");

        assertThat(run.stagesThatWere("blocked"))
                .containsExactlyInAnyOrder(
                        "node2:control-plane",
                        "node3:control-plane",
                        "node1:binaries",
                        "node2:binaries",
                        "node3:binaries");
        assertThat(inventory.provisionAsText("stages").output())
                .containsPattern("binaries .*\\n +blocked: +node1, node2, node3");
        assertThat(lab.serviceStarts().changedSince(starts)).containsExactly("node1:kube-scheduler");
        assertThat(sums()).isEqualTo(sums);
        assertThat(up().succeeded().stagesThatWere("changed")).isEmpty();
        assertThat(lab.host("node1").run("ls /var/lib/provision")).doesNotContain("previous");
    }

    @Test
    @Order(2)
    void anEtcdMemberThatDiesIsBroughtBack() {
        Snapshot starts = lab.serviceStarts();

        up("-e", "{\"etcd_extra_args\": [\"--log-outputs=/proc/none/etcd.log\"]}")
                .exited(1)
                .found("rolled-back", "node1", "etcd.service");

        assertThat(lab.serviceStarts().changedSince(starts)).doesNotContain("node2:etcd", "node3:etcd");
        assertThat(new Etcdctl(lab.host("node1")).run("put planted yes")).isEqualTo("OK");
    }

    @Test
    @Order(3)
    void aFlagThatOnlyTheLeaderUsesLeavesAWorkingControllerManager() {
        String flag = "--pv-recycler-pod-template-filepath-nfs=/etc/nonsense.yaml";

        Run run = up("-e", "{\"kube_controller_manager_extra_args\": [\"" + flag + "\"]}")
                .exited(1);

        assertThat(run.findings("rolled-back")).as("%s", run.process()).isNotEmpty();
        inventory.kubectl().run("create", "namespace", "afterwards");
        Await.until(
                "a controller gives it a service account",
                () -> inventory.kubectl().run("get", "serviceaccount/default", "--namespace=afterwards"));
        up().succeeded();
    }

    @Test
    @Order(4)
    void aCauseOutsideTheChangeIsNotCalledMended() {
        LabHost host = lab.host("node1");
        host.write("/etc/scheduler.yaml", """
                apiVersion: kubescheduler.config.k8s.io/v1
                kind: KubeSchedulerConfiguration
                clientConnection: {kubeconfig: /etc/scheduler.conf}
                """);
        host.run("cp /etc/kubernetes/kube-scheduler.conf /etc/scheduler.conf");
        inventory.setOn("node1", "kube_scheduler_extra_args", Map.of("config", "/etc/scheduler.yaml"));
        up().succeeded();
        host.run("cp /etc/nonsense.yaml /etc/scheduler.conf");

        inventory.setOn("node1", "kube_scheduler_extra_args", Map.of("config", "/etc/scheduler.yaml", "v", 3));
        Run run = up().exited(1).found("rollback-failed", "node1", "kube-scheduler");

        assertThat(run.findings("rolled-back")).isEmpty();
    }

    @Test
    @Order(5)
    void anotherMinorVersionOfEtcdIsNotTakenBack(@TempDir Path folder) throws IOException {
        // The lab has no newer etcd, so a copy of it is made to name another version.
        String version = LabArtifacts.defaultVersion("etcd");
        String later = version.replace("3.6.", "3.7.");
        String bytes = Files.readString(lab.artifacts().resolve("etcd"), StandardCharsets.ISO_8859_1);
        Path next =
                Files.writeString(folder.resolve("etcd"), bytes.replace(version, later), StandardCharsets.ISO_8859_1);
        assertThat(next.toFile().setExecutable(true)).isTrue();

        up("--skip-check", "version-change", "-e", """
                {"artifacts": {"etcd": {"path": "%s"}},
                 "etcd_extra_args": ["--log-outputs=/proc/none/etcd.log"]}""".formatted(next))
                .exited(1)
                .found("rollback-unsafe", "node1", version, later);

        assertThat(lab.host("node1").run("etcd --version")).contains(later);
        assertThat(lab.host("node2").run("etcd --version")).contains(version);
        assertThat(new Etcdctl(lab.host("node2")).run("put planted still")).isEqualTo("OK");
    }
}
