package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import provision.e2e.Run.FindingEvent;
import provision.host.Script;
import provision.ssh.ShellWords;

/** Network faults, planted on bare hosts. node1 listens with systemd-socket-activate, and node2 with perl. */
class NetworkIT {
    private static final String OUR_SOCKETS =
            "ss -Hltun | grep -E ':(2379|2380|6443|10250|8472) ' || true; ls /run | grep provision-listen || true";

    private static Lab lab;
    private static LabHost node1;
    private static LabHost node2;
    private static LabHost node3;
    private static Snapshot bare;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(3);
        node1 = lab.host("node1");
        node2 = lab.host("node2");
        node3 = lab.host("node3");
        node2.run("rm /usr/bin/systemd-socket-activate");
        bare = lab.files();
    }

    @AfterEach
    void noListenerIsLeft() {
        for (LabHost host : lab.hosts()) {
            assertThat(host.run("iptables -F; " + OUR_SOCKETS)).as(host.name()).isBlank();
        }
    }

    @AfterAll
    static void removeHosts() {
        try (Lab ending = lab) {
            assertThat(ending.files().changedSince(bare)).isEmpty();
        }
    }

    @Test
    void healthyHostsPassEvenWithTheListenersOfAKilledRun() {
        node1.run(listen(node1, 300));

        assertThat(flannel().provision("preflight").succeeded().findings())
                .extracting(FindingEvent::id)
                .doesNotContain(
                        "port-blocked",
                        "port-untested",
                        "port-in-use",
                        "route-overlap",
                        "mtu-mismatch",
                        "subnet-mismatch",
                        "forward-closed",
                        "iptables-mixed");
    }

    @Test
    void listenersExpireWithoutTheController() {
        assertThat(node1.run(listen(node1, 1))).contains("6443 listening", "8472 listening", "systemd-socket-activate");
        assertThat(node2.run(listen(node2, 1))).contains("6443 listening", "8472 listening", "perl");

        Await.until(
                "the listeners are gone",
                () -> assertThat(node1.run(OUR_SOCKETS) + node2.run(OUR_SOCKETS))
                        .isBlank());
    }

    @Test
    void everyFaultIsNamedInOneRun() {
        node1.run("iptables -A INPUT -p tcp --dport 6443 -s " + node3.address() + " -j DROP;"
                + "iptables -A INPUT -p tcp -m multiport --dports 2379,10250 -s " + node2.address() + " -j DROP;"
                + "iptables -A FORWARD -j REJECT --reject-with icmp-host-prohibited;"
                + "iptables -A INPUT -p tcp --dport 2380 -j REJECT --reject-with tcp-reset");
        node2.run("iptables -A INPUT -p tcp --dport 2379 -j DROP; iptables -A INPUT -p udp --dport 8472 -j DROP;"
                + "ip link set eth0 mtu 1400; iptables-legacy -A FORWARD -s 10.244.0.0/16 -j DROP");
        node3.run("iptables -A INPUT -p tcp --dport 10250 -j REJECT --reject-with icmp-host-prohibited;"
                + "iptables -A INPUT -p udp --dport 8472 -j REJECT;"
                + "ip route add 10.244.8.0/24 via " + node1.address() + "; ip address add 10.96.4.2/24 dev eth0");

        Run run = flannel().group("etcd", "node1", "node2").provision("preflight");
        node2.run("ip link set eth0 mtu 1500; iptables-legacy -F");
        node3.run("ip route del 10.244.8.0/24; ip address del 10.96.4.2/24 dev eth0");

        run.exited(3);
        assertThat(evidence(run, "port-blocked", "node1"))
                .contains(
                        path(node3, node1, "TCP 6443: dropped"),
                        path(node2, node1, "TCP 2380: rejected"),
                        path(node2, node1, "TCP 2379: dropped"),
                        path(node2, node1, "TCP 10250: dropped"),
                        "--dport 6443 -j DROP")
                .doesNotContain(path(node2, node1, "TCP 6443"), "UDP");
        assertThat(evidence(run, "port-blocked", "node2"))
                .contains(path(node1, node2, "TCP 2379: dropped"), path(node3, node2, "UDP 8472: dropped"))
                .doesNotContain("TCP 2380", "TCP 10250");
        assertThat(evidence(run, "port-blocked", "node3"))
                .contains(path(node1, node3, "TCP 10250: rejected"), path(node2, node3, "UDP 8472: rejected"));
        assertThat(evidence(run, "forward-closed", "node1")).contains("now: -A FORWARD -j REJECT");
        assertThat(evidence(run, "route-overlap", "node3")).contains("10.244.8.0/24 via", "10.96.4.2 on eth0");
        assertThat(evidence(run, "iptables-mixed", "node2"))
                .contains("legacy holds 1", "-A FORWARD -s 10.244.0.0/16 -j DROP");
        assertThat(evidence(run, "mtu-mismatch", null))
                .contains("MTU 1400 on eth0: node2", "MTU 1500 on eth0: node1, node3");
    }

    @Test
    void theAddressThatAllHostsShareIsPassedOver() {
        // As under Vagrant: one default address for all, and SSH goes to none that the cluster could use.
        LabInventory inventory = lab.inventory().group("kube_node", "node1", "node2");
        for (LabHost host : List.of(node1, node2)) {
            String forwarded = host.address().replaceAll("\\.1(\\d)$", ".2$1");
            host.run("""
                    ip address add %s/32 dev eth0 scope link
                    ip link add nat0 up type bridge
                    ip address add 10.0.2.15/24 dev nat0
                    ip route prepend default via 10.0.2.2 dev nat0""".formatted(forwarded));
            inventory.setOn(host.name(), "ansible_host", forwarded);
        }
        // The finding for this shows which addresses were chosen.
        node2.run("iptables -A INPUT -p tcp --dport 10250 -j REJECT");

        Run run = inventory.provision("preflight", "--accept-new-host-keys");
        List.of(node1, node2).forEach(host -> host.run("ip link del nat0"));

        assertThat(run.findings("host-address")).isEmpty();
        assertThat(run.findings("port-blocked"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).contains(path(node1, node2, "TCP 10250")));
    }

    @Test
    void wrongAddressesAndAHostThatCannotListen() {
        node2.run("ip address add 192.168.77.2/24 dev eth0; mount --bind /dev/null /usr/bin/perl");

        Run run = lab.inventory()
                .set("kube_network_plugin", "routes")
                .setOn("node2", "ip", "192.168.77.2")
                .setOn("node3", "ip", "192.168.77.3")
                .provision("preflight");
        node2.run("ip address del 192.168.77.2/24 dev eth0; umount /usr/bin/perl");

        assertThat(evidence(run, "host-address", "node3")).contains("ip is 192.168.77.3", node3.address() + " on eth0");
        assertThat(run.findings())
                .filteredOn(finding -> "node3".equals(finding.host()))
                .hasSize(1);
        assertThat(evidence(run, "subnet-mismatch", null))
                .contains("node1 is on no link with node2", "192.168.77.0/24: node2");
        assertThat(evidence(run, "port-untested", "node2")).contains("TCP 10250", "perl");
        assertThat(run.findings("port-blocked")).isEmpty();
    }

    @Test
    void nothingIsStartedOrBlamedOutsideTheLimit() {
        node3.run("iptables -A INPUT -p tcp --dport 10250 -j REJECT");

        Run run = lab.inventory().provision("preflight", "--limit", "node2");

        assertThat(run.findings())
                .filteredOn(finding -> finding.id().startsWith("port-"))
                .extracting(FindingEvent::id, FindingEvent::host)
                .containsExactly(tuple("port-untested", "node1"));
        assertThat(evidence(run, "port-untested", "node1")).contains("outside --limit");
    }

    private static LabInventory flannel() {
        return lab.inventory().set("kube_network_plugin", "flannel");
    }

    private static String listen(LabHost host, int seconds) {
        String at = host.address();
        return Script.of(
                        "paths-listen",
                        "" + seconds,
                        "tcp",
                        at,
                        "6443",
                        "kube-apiserver",
                        "udp",
                        at,
                        "8472",
                        "flanneld")
                .standalone("/usr/local/bin")
                .transform(script -> "sh -c " + ShellWords.quote(script));
    }

    private static String path(LabHost source, LabHost target, String rest) {
        return "%s (%s) -> %s (%s) %s"
                .formatted(source.name(), source.address(), target.name(), target.address(), rest);
    }

    private static String evidence(Run run, String id, String host) {
        List<String> all = run.findings(id).stream()
                .filter(finding -> Objects.equals(host, finding.host()))
                .map(FindingEvent::evidence)
                .toList();
        assertThat(all).as("%s on %s in%n%s", id, host, run.process()).isNotEmpty();
        return String.join("\n", all);
    }
}
