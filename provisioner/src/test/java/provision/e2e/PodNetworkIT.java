package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.e2e.Run.FindingEvent;

/** Each pod network in turn on the same two hosts: node1 behind ufw, and node2 behind firewalld. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PodNetworkIT {
    private static final String ETHTOOL = "ethtool -K flannel.1 tx-checksum-ip-generic off";
    private static final String OF_THE_NETWORK = "(firewall|forward|port|pod|iptables)-.*";

    private static Lab lab;
    private static LabHost ufw;
    private static LabHost firewalld;
    private static LabInventory inventory;
    private static Kubectl kubectl;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2);
        ufw = lab.host("node1");
        firewalld = lab.host("node2");
        lab.hosts().parallelStream().forEach(host -> LabPackages.install(host, host == ufw ? "ufw" : "firewalld"));
        ufw.run("""
                echo 0 >/proc/sys/net/ipv4/ip_forward
                echo 0 >/proc/sys/net/ipv6/conf/all/forwarding
                ufw allow 22/tcp; ufw default reject routed; ufw --force enable; systemctl start ufw""");
        firewalld.run("systemctl start firewalld");
        inventory = lab.inventory().set("kube_network_plugin", "flannel");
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
    void openPortsAreNotEnough() {
        assertThat(ufw.run("ufw allow from any; ufw status verbose")).contains("disabled (routed)");
        firewalld.run("firewall-cmd --add-port=10250/tcp --add-port=8472/udp");

        Run run = inventory.provision("preflight");
        ufw.run("ufw delete allow from any");
        firewalld.run("firewall-cmd --remove-port=10250/tcp --remove-port=8472/udp");

        run.exited(3)
                .found("firewall-closed", "node1", "reject (routed)", "forwarding from 10.244.0.0/16")
                .found("firewall-closed", "node2", "traffic from the pods");
        assertThat(run.alarms())
                .filteredOn(finding -> finding.id().matches(OF_THE_NETWORK))
                .extracting(FindingEvent::id, FindingEvent::severity)
                .containsOnly(tuple("firewall-closed", "error"));
    }

    @Test
    @Order(2)
    void podsTalkOverVxlan() {
        inventory.set("manage_firewall", true);

        podsTalk("dev flannel.1");

        Converged.assertSettled(inventory, lab.hosts());
    }

    /** The second run has only node2 within its limit, which must not be left to talk to itself. */
    @ParameterizedTest
    @Order(3)
    @CsvSource({"tcp, TCP, UDP, all", "udp, UDP, TCP, node2"})
    void verifyFailsWhileOneProtocolIsDead(String protocol, String dead, String alive, String limit) {
        firewalld.run("""
                nft add table ip planted
                nft add chain ip planted early '{ type filter hook prerouting priority -150; }'
                nft add rule ip planted early iifname flannel.1 ip protocol %s drop""".formatted(protocol));

        Run run = inventory.provision("up", "--stage", "verify", "--limit", limit);

        run.exited(1).found("pod-traffic", "node1", "answers a ping, but not " + dead);
        assertThat(run.findings("pod-traffic")).allSatisfy(finding -> {
            assertThat(finding.evidence()).doesNotContain(alive);
            assertThat(finding.fix()).contains(ETHTOOL);
        });
        assertThat(firewalld.run("ls /var/lib/provision")).doesNotContain("verified");
    }

    @Test
    @Order(4)
    @Tag("slow")
    void upBringsBackTheRoutesOfADeletedLink() {
        Snapshot before = lab.serviceStarts();
        firewalld.run("ip link delete flannel.1");

        inventory
                .provision("status")
                .exited(1)
                .found("pod-routes", "node2", "(node1)")
                .found("verify-failed", null, "has not passed");
        inventory.provision("up").succeeded();

        assertThat(lab.serviceStarts().changedSince(before)).containsExactly("node2:flanneld");
        kubectl.awaitPage("two", "one");
        inventory.provision("status").succeeded();
    }

    @Test
    @Order(5)
    @Tag("slow")
    void podsTalkAfterAReloadAndAReboot() {
        ufw.run("ufw reload");
        firewalld.run("firewall-cmd --reload");
        inventory.provision("up", "--stage", "verify").succeeded();

        lab.hosts().forEach(LabHost::reboot);

        Await.until("the cluster is back", () -> inventory.provision("status").succeeded());
        assertThat(ufw.run("ufw status") + firewalld.run("firewall-cmd --state"))
                .contains("Status: active", "running");
        // A container's network is up before firewalld, which then cuts kube-proxy's watch. That takes 45 s to notice.
        Await.until(
                "pods talk again",
                () -> inventory.provision("up", "--stage", "verify").succeeded());
    }

    @Test
    @Order(6)
    @Tag("slow")
    void hostGatewayTakesAResetAndIgnoresAccessIp() {
        inventory
                .provision("preflight", "-e", "flannel_backend_type=host-gw")
                .exited(3)
                .found("cluster-setting", "node1", "set up with vxlan");
        reset();
        String second = firewalld.address() + "0";
        firewalld.run("ip address add " + second + "/32 dev eth0");
        inventory
                .set("flannel_backend_type", "host-gw")
                .setOn("node2", "ip", firewalld.address())
                .setOn("node2", "access_ip", second);

        podsTalk("via " + firewalld.address() + " dev eth0");
    }

    @Test
    @Order(7)
    void podsTalkOverStaticRoutesWhereUfwDeniesForwarding() {
        reset();
        ufw.run("ufw default deny routed");
        inventory.unset("flannel_backend_type").set("kube_network_plugin", "routes");

        podsTalk("proto 112");
    }

    private static void podsTalk(String route) {
        assertThat(inventory.provision("up").succeeded().alarms())
                .noneMatch(finding -> finding.id().matches(OF_THE_NETWORK));
        assertThat(ufw.run("ip route show " + kubectl.field("node/node2", ".spec.podCIDR")))
                .contains(route);
        kubectl.serve("one", "node1");
        kubectl.serve("two", "node2");
        kubectl.awaitPage("one", "two");
        kubectl.awaitPage("two", "one");
        // As metrics-server would. The kubelet's answer to plain HTTP shows that it was reached.
        for (String pod : new String[] {"one", "two"}) {
            for (LabHost host : lab.hosts()) {
                assertThat(kubectl.attempt("exec", pod, "--", "timeout", "5", "wget", "-qO-", host.address() + ":10250")
                                .stderr())
                        .contains("400 Bad Request");
            }
        }
    }

    private static void reset() {
        inventory.provision("reset", "--yes").succeeded();
        for (LabHost host : lab.hosts()) {
            assertThat(host.run("ip link; ip route; iptables-save; nft list ruleset; ls /run /var/lib/cni || true"))
                    .doesNotContainIgnoringCase("flannel", "cni0", "10.244.", "10250", "8472");
        }
    }
}
