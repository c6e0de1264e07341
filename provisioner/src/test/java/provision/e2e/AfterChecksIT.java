package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Faults that only a running cluster shows. Each test leaves the cluster good enough for the later ones. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AfterChecksIT {
    private static final List<String> LEADERS = List.of("kube-controller-manager", "kube-scheduler");

    private static Lab lab;
    private static LabInventory inventory;
    private static Kubectl kubectl;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(3);
        inventory = lab.inventory().set("kube_network_plugin", "routes");
        inventory.provision("up").succeeded();
        kubectl = inventory.kubectl();
    }

    @AfterEach
    void removeFilters() {
        lab.hosts().forEach(host -> host.attempt("nft delete table ip planted"));
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void eachHopOfTheRingNamesWhatItLoses() {
        filter("node1", fromPodsOf("node1") + " icmp type echo-request drop");
        filter("node2", fromPodsOf("node2") + " icmp type echo-request ip length gt 1200 drop");
        filter("node3", fromPodsOf("node3") + " tcp dport 80 drop");

        inventory
                .provision("up", "--stage", "verify")
                .exited(1)
                .found("pod-traffic", "node1", "no answer to a ping")
                .found("pod-mtu", "node2", "not those of 1500 bytes")
                .found("service-traffic", "node3", "no answer from 10.96.");
    }

    @Test
    @Order(2)
    void lostLookupsAndAKubeletThatIsCutOffAreToldApart() {
        filter("node2", fromPodsOf("node2") + " udp dport 53 drop");
        // Like a middlebox that resets TLS: connections still open, so no test of the port sees it.
        filter("node3", "tcp dport 10250 ip length gt 200 reject with tcp reset");

        inventory
                .provision("up", "--stage", "verify")
                .exited(1)
                .found("dns-lookup", "node2", "did not resolve")
                .found("kubelet-unreachable", "node3", lab.host("node3").address() + ":10250");
    }

    @Test
    @Order(3)
    void binariesOfAnotherMinorVersionAreRefused() {
        String older = Completed.run(List.of(Lab.ROOT.resolve("lab/artifacts").toString(), "1.23.6"))
                .output()
                .lines()
                .reduce((earlier, later) -> later)
                .orElseThrow();

        inventory
                .provision("preflight", "-e", "artifacts_dir=" + older)
                .exited(3)
                .found("version-change", "node2", "artifacts_dir has 1.23.6");
    }

    @Test
    @Order(4)
    void anEmptyArtifactsFolderIsRefused(@TempDir Path empty) {
        inventory
                .provision("preflight", "-e", "artifacts_dir=" + empty)
                .exited(3)
                .found("artifact-missing", "node2", empty.toString(), "kubelet");
    }

    @Test
    @Order(5)
    void aFileThatCannotBeReplacedIsNamed() {
        LabHost host = lab.host("node3");
        host.run("cp /usr/local/bin/runc /root/runc; echo >>/root/runc; mount --bind /root/runc /usr/local/bin/runc");
        try {
            inventory
                    .provision("up", "--stage", "binaries")
                    .exited(1)
                    .found("change-failed", "node3", "/usr/local/bin/runc", "busy");
        } finally {
            host.run("umount /usr/local/bin/runc");
        }
    }

    @Test
    @Order(6)
    void withoutAReconcilerTheKubernetesServiceGoesEmpty() {
        inventory
                .set("kube_apiserver_extra_args", List.of("--endpoint-reconciler-type=none"))
                .provision("up", "--stage", "control-plane");
        kubectl.run("delete", "--ignore-not-found", "endpoints/kubernetes", "endpointslice/kubernetes");

        Run run = inventory.provision("status");

        inventory
                .unset("kube_apiserver_extra_args")
                .provision("up", "--stage", "control-plane")
                .succeeded();
        run.exited(1)
                .found(
                        "apiserver-endpoints",
                        "node1",
                        "wanted " + lab.host("node1").address());
    }

    @Test
    @Order(7)
    void aLeaderThatLosesItsLeaseIsAWarningAndOneThatIsKilledAFailure() {
        Run deposed = whileARunIsHeld(() -> {
            for (String leader : LEADERS) {
                String usurper = "{\"spec\":{\"holderIdentity\":\"another\",\"leaseDurationSeconds\":20}}";
                kubectl.run("-n", "kube-system", "patch", "lease", leader, "--type=merge", "-p", usurper);
            }
        });
        deposed.succeeded();
        LEADERS.forEach(leader -> assertThat(deposed.process().stdout()).contains(leader + " lost its lease"));

        whileARunIsHeld(() -> lab.host("node1").run("kill -KILL $(pidof " + String.join(" ", LEADERS) + ")"))
                .exited(1)
                .found("service-unhealthy", "node1", "kube-");
    }

    /** Holds a run after its control-plane stage, until the fault has ended the leaders' processes. */
    private static Run whileARunIsHeld(Runnable fault) {
        LabHost host = lab.host("node1");
        String pids = host.run("pidof " + String.join(" ", LEADERS)).strip();
        try (Running run = inventory.start("up", "--stage", "control-plane,verify")) {
            run.await("\"event\":\"stage\",\"stage\":\"control-plane\"").signal("STOP");
            fault.run();
            host.run("for pid in " + pids + "; do timeout 60 tail --pid=$pid -f /dev/null; done");
            return run.signal("CONT").finish();
        }
    }

    @Test
    @Order(8)
    void statusNamesAFaultInEveryStageAtOnce() {
        LabHost first = lab.host("node1");
        LabHost third = lab.host("node3");
        // A learner has no vote, so the quorum holds although it never starts.
        new Etcdctl(first).run("member add stray --learner --peer-urls https://" + third.address() + ":2380");
        String range = kubectl.field("node/node2", ".spec.podCIDR");
        first.run("systemctl kill --signal STOP pod-routes; ip route del " + range);
        lab.host("node2").run("rm /etc/cni/net.d/*");
        String second = third.address() + "0";
        third.run("""
                ip address add %s/32 dev eth0
                mkdir /etc/systemd/system/kubelet.service.d
                words=$(tr '\\0' ' ' </proc/$(systemctl show -P MainPID kubelet)/cmdline)
                printf '[Service]\\nExecStart=\\nExecStart=%%s --node-ip=%s\\n' "$words" \\
                  >/etc/systemd/system/kubelet.service.d/theirs.conf
                systemctl daemon-reload
                systemctl restart kubelet""".formatted(second, second));
        kubectl.run("cordon", "node1", "node2", "node3");
        kubectl.run("delete", "pods", "--namespace=kube-system", "--all", "--wait=false");
        Await.until("the nodes report their faults", () -> {
            assertThat(kubectl.field("node/node2", ".status.conditions")).contains("NetworkPluginNotReady");
            assertThat(kubectl.field("node/node3", ".status.addresses")).contains(second);
            assertThat(kubectl.field("node/node3", ".status.conditions")).contains("KubeletReady");
        });

        inventory
                .provision("status", "-e", "{\"supplementary_addresses_in_ssl_keys\": [\"api.example.test\"]}")
                .exited(1)
                .found("etcd-members", "node3", third.address() + ":2380")
                .found("certificate-names", "node1", "missing: api.example.test")
                .found("process-flags", "node3", "--node-ip")
                .found("pod-routes", "node1", range)
                .found("node-not-ready", "node2", "NetworkPluginNotReady")
                .found("node-address", "node3", second)
                .found("pod-not-running", null, "coredns", "unschedulable");
    }

    private static String fromPodsOf(String node) {
        return "ip saddr " + kubectl.field("node/" + node, ".spec.podCIDR");
    }

    /** Runs before address translation, so a rule sees a Service's own address and port. */
    private static void filter(String host, String rule) {
        lab.host(host)
                .run(
                        "nft add table ip planted; nft add chain ip planted early '{ type filter hook prerouting priority -150; }';"
                                + " nft add rule ip planted early " + rule);
    }
}
