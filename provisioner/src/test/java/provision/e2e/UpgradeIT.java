package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** From 1.33 to 1.34 on three control-plane hosts. The tests share the cluster, and each builds on the last. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradeIT {
    private static final String[] HOSTS = {"node1", "node2", "node3"};
    private static final String OLD = "1.33.4";
    private static final String NEW = "1.34.3";
    private static final String WORKLOAD = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              replicas: 3
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  terminationGracePeriodSeconds: 1
                  containers:
                    - {name: web, image: "lab.invalid/busybox:1.37.0", command: [sleep, "3600"]}
            ---
            apiVersion: policy/v1
            kind: PodDisruptionBudget
            metadata: {name: web}
            spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}
            """;

    private static Lab lab;
    private static LabInventory inventory;
    private static Kubectl kubectl;
    private static String oldArtifacts;

    @BeforeAll
    static void buildOldCluster() throws IOException {
        oldArtifacts = Completed.run(List.of(Lab.ROOT.resolve("lab/artifacts").toString(), OLD))
                .output();
        lab = Lab.start(3);
        inventory = lab.inventory().group("kube_control_plane", HOSTS);
        inventory.set("artifacts_dir", oldArtifacts).set("kube_version", OLD);
        inventory.provision("up").succeeded();
        kubectl = inventory.kubectl();
        kubectl.run("cordon", "node3");
        Path workload = Files.writeString(inventory.file().resolveSibling("workload.yaml"), WORKLOAD);
        kubectl.run("apply", "--validate=false", "-f", workload.toString());
        awaitBudget("3 0");
        inventory.set("artifacts_dir", withAnotherEtcd().toString()).set("kube_version", NEW);
    }

    /** The lab has one release of etcd. With a byte appended it still runs, and has to be rolled out. */
    private static Path withAnotherEtcd() throws IOException {
        Path folder = Files.createDirectory(inventory.file().resolveSibling("artifacts"));
        try (Stream<Path> files = Files.list(lab.artifacts())) {
            for (Path file : files.toList()) {
                Path copy = folder.resolve(file.getFileName());
                if (file.endsWith("etcd")) {
                    Files.write(Files.copy(file, copy), new byte[1], StandardOpenOption.APPEND);
                } else {
                    Files.createSymbolicLink(copy, file);
                }
            }
        }
        return folder;
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    private static void loosenBudget() {
        kubectl.run("patch", "pdb/web", "--type=merge", "--patch={\"spec\":{\"minAvailable\":2}}");
        awaitBudget("3 1");
    }

    private static void awaitBudget(String healthyAndAllowed) {
        Await.until(
                "the budget has counted its pods",
                () -> assertThat(kubectl.field("pdb/web", ".status.currentHealthy} {.status.disruptionsAllowed"))
                        .isEqualTo(healthyAndAllowed));
    }

    @Test
    @Order(1)
    void whatWouldGoWrongIsRefusedTogetherBeforeAnythingChanges() {
        Snapshot before = lab.serviceStarts();
        Run up = inventory.provision("up").exited(3).found("version-change", "node1", OLD, NEW);
        assertThat(up.findings("version-change").get(0).fix()).contains("provision upgrade");

        // 1.33 takes this flag.
        inventory.set("kubelet_extra_args", List.of("--register-schedulable=true"));
        Run refused = inventory.provision("upgrade", "--yes", "--limit", "node1,node2");
        inventory.unset("kubelet_extra_args");

        refused.exited(3)
                .found("component-flag", "node1", "--register-schedulable")
                .found("disruption-budget", null, "minAvailable is 3", "default/web-")
                .found("upgrade-skew", null, "kube-apiserver is " + OLD + " on node3");
        assertThat(lab.serviceStarts().changedSince(before)).isEmpty();
        assertThat(installed("kube-apiserver")).containsOnly(OLD);
        assertThat(lab.host("node1").run("ls -A /usr/local/bin")).doesNotContain(".provision");
    }

    @Test
    @Order(2)
    void aDryRunNamesTheStepsAndChangesNothing() {
        loosenBudget();

        String shown = inventory.provisionAsText("upgrade", "--dry-run").output();

        assertThat(shown)
                .contains(
                        OLD + " to " + NEW,
                        "restart etcd",
                        "restart kube-apiserver",
                        "default/web-",
                        "uncordon node node1")
                .doesNotContain("cordon node node3");
        assertThat(installed("kubelet")).containsOnly(OLD);
        assertThat(inventory.stateFolder().resolve("backups")).doesNotExist();
    }

    @Test
    @Order(3)
    void killedTwiceItStillFinishesAndNoWriteIsLost() {
        loosenBudget();
        try (Writer writer = Writer.start(kubectl, lab.hosts())) {
            try (Running run = inventory.start("upgrade", "--yes")) {
                run.await("node2", "replace /usr/local/bin/kube-apiserver").kill();
            }
            assertThat(installed("kube-apiserver")).containsExactly(NEW, NEW, OLD);
            for (String binary : List.of("kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy")) {
                assertThat(installed(binary)).as("what a reboot would start").containsOnly(OLD);
            }
            try (Running run = inventory.start("upgrade", "--yes")) {
                run.await("node2", "replace /usr/local/bin/kubelet").kill();
            }
            assertThat(cordoned()).containsExactly("node2", "node3");

            Run last = inventory.provision("upgrade", "--yes").succeeded();

            writer.assertNothingLostAndNoOutage();
            assertThat(last.findings("upgrade-plan").get(0).evidence()).contains("before-upgrade-from-" + OLD);
            assertThat(writer.failovers()).isPositive();
        }
        assertThat(cordoned()).containsExactly("node3");
        assertThat(kubectl.field("nodes", ".items[*].metadata.annotations")).doesNotContain("cordoned-by");
        assertThat(kubectl.field("nodes", ".items[*].status.nodeInfo.kubeletVersion")
                        .split(" "))
                .allMatch(version -> version.startsWith("v" + NEW));
        for (LabHost host : lab.hosts()) {
            assertThat(kubectl.run("--server=https://" + host.address() + ":6443", "get", "--raw", "/version"))
                    .contains("v" + NEW);
            assertThat(host.run("ls -A /usr/local/bin /var/lib/provision")).doesNotContain(".provision", "upgrading");
        }
        assertThat(inventory.stateFolder().resolve("backups/before-upgrade-from-" + OLD + ".backup"))
                .isNotEmptyFile();
        awaitBudget("3 1");
    }

    @Test
    @Order(4)
    void thenNothingIsLeftToDo() {
        Snapshot before = lab.serviceStarts();

        Run again = inventory.provision("upgrade").succeeded();

        assertThat(again.findings("upgrade-plan").get(0).message()).contains("nothing to upgrade");
        assertThat(again.stagesThatWere("changed")).isEmpty();
        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .isEmpty();
        assertThat(lab.serviceStarts().changedSince(before)).isEmpty();
    }

    @Test
    @Order(5)
    void aDowngradeIsRefusedAndSoIsAnUnwellCluster() {
        lab.host("node2").run("systemctl stop kube-scheduler");

        inventory
                .set("artifacts_dir", oldArtifacts)
                .set("kube_version", OLD)
                .provision("upgrade", "--yes")
                .exited(3)
                .found("upgrade-skew", null, "kubelet is " + NEW)
                .found("upgrade-unhealthy", "node2", "kube-scheduler");
    }

    private static List<String> installed(String binary) {
        return lab.hosts().stream()
                .map(host -> host.run("/usr/local/bin/" + binary + " --version | grep -oP '(?<= v)[0-9.]+'"))
                .toList();
    }

    private static List<String> cordoned() {
        return List.of(kubectl.field("nodes", ".items[?(@.spec.unschedulable==true)].metadata.name")
                .split(" "));
    }
}
