package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import provision.testing.LabArtifacts;

/**
 * Kubernetes, etcd and containerd each go to their next minor version on three control-plane hosts. Both versions of
 * Kubernetes are ready-built. The tests share the cluster, and each builds on the last.
 */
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
        oldArtifacts =
                LabArtifacts.folder(OLD, "etcd=3.5.33", "containerd=1.7.24").toString();
        lab = Lab.start(3);
        inventory = lab.inventory().group("kube_control_plane", HOSTS);
        inventory.set("artifacts_dir", oldArtifacts).set("kube_version", OLD);
        inventory
                .provision("up")
                .succeeded()
                .found("version-unsafe", "node1", "CVE-2026-53488")
                .found("version-end-of-life", "node1", "since 2026-06-28");
        kubectl = inventory.kubectl();
        kubectl.run("cordon", "node3");
        Path workload = Files.writeString(inventory.file().resolveSibling("workload.yaml"), WORKLOAD);
        kubectl.run("apply", "--validate=false", "-f", workload.toString());
        awaitBudget("3 0");
        inventory.set("artifacts_dir", LabArtifacts.folder(NEW).toString()).set("kube_version", NEW);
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
        Run refused = inventory.provision(
                "upgrade", "--yes", "--limit", "node1,node2", "-e", "{\"kubelet_config\": {\"maxPod\": 200}}");
        inventory.unset("kubelet_extra_args");

        refused.exited(3)
                .found("component-flag", "node1", "--register-schedulable")
                .found("kubelet-config", "node1", "maxPod")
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
                        "etcd: 3.5.33 to 3.6",
                        "containerd: 1.7.24 to 2.3",
                        "restart etcd",
                        "restart kube-apiserver",
                        "default/web-",
                        "uncordon node node1")
                .doesNotContain("cordon node node3");
        assertThat(installed("kubelet")).containsOnly(OLD);
        assertThat(lab.host("node1").run("ls /var/lib/provision")).doesNotContain("backups");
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
            inventory
                    .provision("status")
                    .exited(1)
                    .found("upgrade-unfinished", "node2", "upgrading")
                    .found("version-change", "node3", OLD);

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
        assertThat(kubectl.field("nodes", ".items[*].status.nodeInfo.containerRuntimeVersion")
                        .split(" "))
                .containsOnly("containerd://" + LabArtifacts.defaultVersion("containerd"));
        for (LabHost host : lab.hosts()) {
            assertThat(new Etcdctl(host).run("endpoint status")).contains(LabArtifacts.defaultVersion("etcd"));
            assertThat(kubectl.run("--server=https://" + host.address() + ":6443", "get", "--raw", "/version"))
                    .contains("v" + NEW);
            assertThat(host.run("ls -A /usr/local/bin /var/lib/provision")).doesNotContain(".provision", "upgrading");
        }
        assertThat(lab.hosts())
                .allSatisfy(host -> assertThat(host.run(
                                "stat -c %a /var/lib/provision/backups/before-upgrade-from-" + OLD + ".backup"))
                        .isEqualTo("600"));
        assertThat(inventory.stateFolder().toFile().list())
                .containsOnly(
                        ".gitignore", "kubeconfig", "kubectl-cache", "provision-cluster", "provision-format", "runs");
        awaitBudget("3 1");
    }

    @Test
    @Order(4)
    void thenNothingIsLeftToDo() {
        Snapshot before = lab.serviceStarts();

        Run again = inventory.provision("upgrade").succeeded();

        assertThat(again.findings("upgrade-plan").get(0).message()).contains("nothing to upgrade");
        assertThat(again.findings("upgrade-plan").get(0).evidence()).contains("next step, give kubernetes 1.35");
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
