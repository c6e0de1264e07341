package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Changes and maintenance on a control-plane host and a worker, while an application answers. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RolloutIT {
    private static final String FIRST = "node2";

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(2);
        inventory = lab.inventory();
        inventory.provision("exec", "--", "true").succeeded();
        inventory.provision("up").succeeded();
        Shop.open(inventory, lab.hosts());
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void editsThatWouldDoHarmAreRefusedTogether() {
        Snapshot starts = lab.serviceStarts();
        inventory.write("keys.yaml", """
                apiVersion: apiserver.config.k8s.io/v1
                kind: EncryptionConfiguration
                resources: [{resources: [secrets], providers: [{aescbc: {keys: [{name: mine, secret: MDEyMzQ1Njc4OWFiY2RlZg==}]}}]}]
                """);
        Path edits = inventory.write("edits.yaml", """
                kubelet_config:
                  kubeReserved: {memory: 256Ti}
                  evictionHard: {nodefs.available: 99.9%}
                  maxPod: 200
                  podPidsLimit: 2
                  imageGCHighThresholdPercent: 200
                  authorization: {mode: AlwaysAllow}
                kubelet_extra_args: {root-dir: /data/kubelet}
                kube_apiserver_extra_args: {etcd-prefix: /other, encryption-provider-config: {file: keys.yaml}}
                etcd_extra_args: {quota-backend-bytes: 8192}
                node_taints: ["spare=yes:NoExecute"]
                """);

        Run run = inventory
                .provision("up", "--yes", "-e", "@" + edits)
                .exited(3)
                .found("kubelet-capacity", FIRST, "reserved: 262144 GiB")
                .found("kubelet-capacity", FIRST, "nodefs.available is 99.9%")
                .found("kubelet-capacity", FIRST, "processes and threads; the limit would be 2")
                .found("kubelet-config", FIRST, "maxPod")
                .found("kubelet-config", FIRST, "between 0 and 100")
                .found("kubelet-config", FIRST, "AlwaysAllow")
                .found("running-setting", FIRST, "/data/kubelet")
                .found("running-setting", "node1", "/other")
                .found("encryption-key-dropped", "node1", "secretbox:key1")
                .found("etcd-quota", "node1", "8192");

        assertThat(run.findings("taint-evicts")).isNotEmpty();
        assertThat(lab.serviceStarts().changedSince(starts)).isEmpty();
    }

    @Test
    @Order(2)
    void aHarmfulEditTouchesOneNodeAndIsTakenBackEvenAfterAKill() {
        Snapshot starts = lab.serviceStarts();
        List<String> flags = lab.host(FIRST).argumentsOf("kube-proxy");
        String[] edit = {"-e", "{\"kube_proxy_extra_args\": {\"nodeport-addresses\": \"192.0.2.0/24\"}}"};
        try (Visitor visitor = new Visitor(lab.hosts(), Shop.PORT)) {
            try (Running run = inventory.start("up", edit)) {
                run.await("\"event\":\"stage\"", "\"stage\":\"node\"", FIRST, "changed")
                        .kill();
            }
            inventory
                    .provision("status", "--limit", FIRST)
                    .exited(1)
                    .found("rollout-unfinished", FIRST, "neither proved");

            Run run = inventory
                    .provision("up", edit)
                    .exited(1)
                    .found("node-port", FIRST, "is closed on")
                    .found("rolled-back", FIRST, "kube-proxy.service");

            assertThat(run.stagesThatWere("blocked")).contains("node1:node");
            visitor.assertFailedAtMostAt(FIRST);
        }
        assertThat(lab.serviceStarts().changedSince(starts)).containsExactly(FIRST + ":kube-proxy");
        assertThat(lab.host(FIRST).argumentsOf("kube-proxy")).isEqualTo(flags);
        assertThat(inventory
                        .provision("up", "--dry-run", "--exit-code")
                        .succeeded()
                        .summary()
                        .path("changed")
                        .asInt())
                .isZero();
    }

    @Test
    @Order(3)
    void restartAsksAndTouchesOnlyThatService() {
        Snapshot starts = lab.serviceStarts();
        inventory.provision("restart", "kube-proxy").exited(2).found("not-confirmed", null, "node1, node2");

        inventory.provision("restart", "kube-scheduler", "--yes").succeeded();

        assertThat(lab.serviceStarts().changedSince(starts)).containsExactly("node1:kube-scheduler");
    }

    @Test
    @Order(4)
    void execGroupsEqualAnswers() {
        Completed run = inventory.provisionAsText("exec", "--", "id -u; [ $(hostname) != node2 ] || exit 7");

        assertThat(run.exit()).isOne();
        assertThat(run.stdout()).isEqualTo("node1: exit status 0\n  0\nnode2: exit status 7\n  0\n");
        assertThat(inventory.provisionAsText("exec", "--", "id", "-u").output())
                .isEqualTo("node1, node2: exit status 0\n  0");
    }

    @Test
    @Order(5)
    void aWorkerIsDrainedRebootedAndReleased() {
        Snapshot starts = lab.serviceStarts();

        Run failed = inventory
                .provision("reboot", "--yes", "--limit", FIRST, "--run", "echo oops; exit 7")
                .exited(1)
                .found("change-failed", FIRST, "exit status 7", "oops");
        assertThat(failed.findings("change-failed").get(0).message()).contains("stays cordoned");
        assertThat(inventory.kubectl().field("node/" + FIRST, ".spec.unschedulable"))
                .isEqualTo("true");

        inventory
                .provision("reboot", "--yes", "--limit", FIRST, "--run", "echo ran >>/root/runs")
                .succeeded();

        assertThat(lab.serviceStarts().changedSince(starts))
                .contains(FIRST + ":containerd")
                .allMatch(name -> name.startsWith(FIRST));
        assertThat(lab.host(FIRST).run("cat /root/runs")).isEqualTo("ran");
        assertThat(inventory.kubectl().field("nodes", ".items[*].spec.unschedulable"))
                .isEmpty();
        assertThat(inventory.kubectl().field("pods", ".items[*].spec.nodeName")).doesNotContain(FIRST);
    }

    @Test
    @Order(6)
    void aHostThatDoesNotReturnHaltsTheReboot() {
        Map<String, String> starts = lab.host("node1").serviceStarts();

        Run run = inventory
                .provision("reboot", "--yes", "--timeout", "8", "--run", "systemctl mask ssh.service ssh.socket")
                .exited(1)
                .found("host-not-back", FIRST, "22");

        assertThat(run.alarms())
                .extracting(Run.FindingEvent::id)
                .containsExactlyInAnyOrder("host-not-back", "rollout-unfinished", "rollout-halted");

        assertThat(lab.host("node1").serviceStarts()).isEqualTo(starts);
    }
}
