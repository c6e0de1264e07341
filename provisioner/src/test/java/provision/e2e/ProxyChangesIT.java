package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A worker, while the control plane grows from one host to three and shrinks again. etcd stays on the first. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProxyChangesIT {
    private static Lab lab;
    private static LabInventory inventory;
    private static LabHost worker;
    private static WorkerProxy proxy;
    private static String direct;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(4);
        worker = lab.host("node4");
        proxy = new WorkerProxy(worker);
        direct = "https://" + lab.host("node1").address() + ":6443";
        inventory = lab.inventory().group("etcd", "node1").group("kube_node", "node4");
        inventory
                .provision("up", "--stage", "prepare,binaries,certs,etcd,control-plane,runtime,node,network")
                .succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void aRunThatIsKilledBeforeTheProxyServesHasPointedNothingAtIt() {
        inventory.group("kube_control_plane", "node1", "node2", "node3");
        String[] stages = {"--stage", "prepare,binaries,certs,control-plane,runtime,node"};
        assertThat(inventory.provisionAsText("up", "--dry-run").output()).contains("create " + WorkerProxy.MANIFEST);
        worker.run("test ! -e " + WorkerProxy.MANIFEST);
        try (Running run = inventory.start("up", stages)) {
            run.await("create " + WorkerProxy.MANIFEST).kill();
        }
        assertThat(proxy.daemonsServers()).containsOnly(direct);

        onWorker().succeeded();
        assertThat(proxy.daemonsServers()).containsOnly(WorkerProxy.URL);
        assertThat(proxy.servers()).containsExactly("node1", "node2", "node3");
    }

    @Test
    @Order(2)
    void aProxyThatDoesNotStartIsReplacedByThePreviousOne(@TempDir Path artifacts) {
        String before = worker.run("cat " + WorkerProxy.MANIFEST);
        WorkerProxy.breakImage(lab.artifacts(), artifacts);

        inventory
                .provision("up", "--limit", "node4", "--stage", "runtime,node", "-e", "artifacts_dir=" + artifacts)
                .exited(1)
                .found("api-proxy", "node4", "haproxy: not found")
                .found("rolled-back", "node4", WorkerProxy.MANIFEST);

        assertThat(worker.run("cat " + WorkerProxy.MANIFEST)).isEqualTo(before);
        onWorker().succeeded();
    }

    @Test
    @Order(3)
    void aChangedListReplacesThePodAndRestartsNoDaemon() {
        Map<String, String> before = worker.serviceStarts();
        inventory.group("kube_control_plane", "node2", "node1");

        inventory.provision("status", "--limit", "node4").exited(1).found("drift", "node4", "server node3");
        onWorker().succeeded();

        assertThat(proxy.servers()).containsExactly("node1", "node2");
        assertThat(worker.serviceStarts()).isEqualTo(before);
    }

    @Test
    @Order(4)
    void theWorkerComesBackFromARebootByItself() {
        worker.reboot();
        inventory.kubectl().serve("rebooted", "node4");
    }

    @Test
    @Order(5)
    void withOneControlPlaneHostTheProxyGoes() {
        inventory.group("kube_control_plane", "node1");
        onWorker().succeeded();

        assertThat(proxy.daemonsServers()).containsOnly(direct);
        proxy.awaitGone();
    }

    @Test
    @Order(6)
    void credentialsAreFetchedEvenIfNoApiserverIsReady() {
        lab.host("node1").run("systemctl kill --signal=STOP kube-apiserver");
        LabInventory laptop = lab.inventory();

        laptop.provision("kubeconfig").succeeded().found("kubeconfig-no-server", null, "node1: ");

        lab.host("node1").run("systemctl kill --signal=CONT kube-apiserver");
        assertThat(laptop.kubectl().run("get", "nodes")).contains("node4");
    }

    /** The hosts that the inventory has dropped go on running. */
    private static Run onWorker() {
        return inventory.provision("up", "--limit", "node4", "--stage", "node", "--skip-check", "host-departed");
    }
}
