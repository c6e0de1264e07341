package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Three control-plane hosts, and a worker that is none of them. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HighAvailabilityIT {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private static Lab lab;
    private static LabInventory inventory;
    private static LabHost worker;
    private static WorkerProxy proxy;
    private static Run withoutCluster;
    private static Run built;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(4);
        worker = lab.host("node4");
        proxy = new WorkerProxy(worker);
        inventory = describe();
        withoutCluster = inventory.provision("kubeconfig");
        built = inventory.provision("up").succeeded();
    }

    private static LabInventory describe() {
        return lab.inventory()
                .group("kube_control_plane", "node1", "node2", "node3")
                .group("etcd", "node1", "node2", "node3")
                .group("kube_node", "node4");
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void onlyTheWorkerRunsTheProxyAndItsPortsAreOurs() {
        withoutCluster.exited(3).found("kubeconfig-no-cluster", null, "node1, node2, node3");
        assertThat(built.findings("api-proxy-degraded")).isEmpty();
        assertThat(proxy.daemonsServers()).containsOnly(WorkerProxy.URL);
        assertThat(worker.listensOn(6444)).as("from another machine").isFalse();
        assertThat(lab.host("node1").run("ls -A /etc/kubernetes/static-pods; ctr -n k8s.io images list -q"))
                .doesNotContain("haproxy");

        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .isEmpty();
    }

    @Test
    @Order(2)
    void withTheFirstHostFrozenPodsStartAndASecondLaptopGetsIn() throws IOException {
        // The worker's sessions must be on the host that freezes, so that they have to be cut.
        for (String other : List.of("node2", "node3")) {
            worker.run("iptables -I OUTPUT -p tcp --dport 6443 -j REJECT --reject-with tcp-reset -d "
                    + lab.host(other).address());
        }
        Await.until(
                "the others are down", MINUTE, () -> assertThat(proxy.down()).containsExactly("node2", "node3"));
        worker.run("iptables -D OUTPUT 1; iptables -D OUTPUT 1");
        inventory.kubectl().run("config", "use-context", inventory.kubectl().context("node1"));
        lab.host("node1").freeze();
        try {
            Await.until("node1 is down", MINUTE, () -> assertThat(proxy.down()).containsExactly("node1"));
            LabInventory laptop = describe().set("artifacts_dir", "/not/on/this/laptop");
            Run fetched = laptop.provision("kubeconfig").succeeded();
            Path file = laptop.stateFolder().resolve("kubeconfig");
            assertThat(fetched.alarms()).extracting(Run.FindingEvent::host).containsOnly("node1");
            assertThat(event(fetched).path("path").asText()).isEqualTo(file.toString());
            assertThat(event(fetched).path("context").asText()).matches("node[23]@\\w{8}");
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));

            // The label makes this run write to the API and start test pods, while etcd's first member is silent.
            inventory
                    .set("node_labels", Map.of("survives", "node1"))
                    .provision("up", "--limit", "all,!node1")
                    .succeeded()
                    .found("api-proxy-degraded", "node4", "node1: ");
            assertThat(inventory.kubectl().run("config", "current-context")).matches("node[23]@\\w{8}");

            // Unlike Kubernetes' own daemons, kubectl does not repeat a write that went to that member.
            Await.until("a user's pod runs", () -> {
                laptop.kubectl().run("delete", "pod,service", "survivor", "--ignore-not-found", "--now");
                laptop.kubectl().serve("survivor", "node4");
            });
        } finally {
            lab.host("node1").thaw();
        }
        Await.until("node1 is back", MINUTE, () -> assertThat(proxy.down()).isEmpty());
    }

    @Test
    @Order(3)
    void behindABastionThePrintedTunnelMakesTheKubeconfigWork() throws IOException, InterruptedException {
        LabInventory laptop = describe().group("bastion", "jump").setOn("jump", "ansible_host", worker.address());
        Run fetched = laptop.provision("kubeconfig").succeeded();
        String command = event(fetched).path("tunnel").asText();
        assertThat(laptop.provisionAsText("kubeconfig").output()).contains(command, "export KUBECONFIG=");

        Process tunnel =
                new ProcessBuilder("sh", "-c", "exec " + command).inheritIO().start();
        try {
            Await.until(
                    "the tunnel leads to the API",
                    Duration.ofSeconds(20),
                    () -> assertThat(laptop.kubectl()
                                    .run("--context=" + laptop.kubectl().context("ssh-tunnel"), "get", "nodes"))
                            .contains("node4"));
        } finally {
            tunnel.destroy();
            tunnel.waitFor();
        }
    }

    @Test
    @Order(4)
    void aLoadBalancerReplacesTheProxyOnlyOnceItWorks() {
        String address = lab.host("node2").address();
        inventory.set("loadbalancer_apiserver", Map.of("address", address, "port", 22));
        onWorker().exited(1).found("load-balancer", "node4", "tls");
        assertThat(proxy.daemonsServers()).containsOnly(WorkerProxy.URL);

        inventory.set("loadbalancer_apiserver", Map.of("address", address));
        onWorker().succeeded();
        assertThat(proxy.daemonsServers()).containsOnly("https://" + address + ":6443");
        proxy.awaitGone();
        assertThat(event(inventory.provision("kubeconfig").succeeded())
                        .path("context")
                        .asText())
                .startsWith("load-balancer@");
    }

    private static Run onWorker() {
        return inventory.provision("up", "--limit", "node4", "--stage", "node");
    }

    private static JsonNode event(Run run) {
        String line = run.process()
                .stdout()
                .lines()
                .filter(each -> each.contains("\"event\":\"kubeconfig\""))
                .findFirst()
                .orElseThrow();
        try {
            return new ObjectMapper().readTree(line);
        } catch (IOException e) {
            throw new AssertionError(line, e);
        }
    }
}
