package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Finding;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class LeftoverChecksTest {
    private static final Site FRESH = Sites.of(1, 1).build();
    private static final Site CLAIMED = Sites.of(3, 3).after(Sites.of(3, 3)).build();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        port-holders | listener tcp *:6443 812 haproxy.service /usr/sbin/haproxy | ERROR port-in-use   | haproxy, pid 812
        port-holders | listener tcp [::]:10250 9 - /opt/my agent                 | ERROR port-in-use   | /opt/my agent
        port-holders | listener tcp [::ffff:127.0.0.1]:2379 - - -                | ERROR port-in-use   | cannot see
        port-holders | listener tcp 127.0.0.1:2380 9 - /bin/x                    |                     |
        port-holders | listener tcp [::]:10257 9 - /bin/x                        |                     |
        port-holders | listener udp 0.0.0.0:6443 9 - /bin/x                      |                     |
        port-holders | listener udp 0.0.0.0:8472 - - -;vxlan flannel.1 id 1 dstport 8472 ttl auto |    |
        port-holders | listener udp 0.0.0.0:8472 - - -;vxlan cilium_vxlan external id 0 dstport 8472 | ERROR port-in-use | cilium_vxlan
        installed    | unit kubelet inactive disabled /lib/kubelet.service       |                     |
        installed    | unit docker active enabled /lib/docker.service            |                     |
        installed    | unit kubelet inactive enabled /lib/kubelet.service        | ERROR kubelet-foreign | inactive and enabled
        installed    | override kubelet /usr/lib/10-kubeadm.conf                 | ERROR kubelet-foreign | 10-kubeadm.conf
        installed    | process rke2 7 /bin/rke2;process kubelet 8 /bin/kubelet   | ERROR kubelet-foreign | /bin/rke2 runs as pid 7
        installed    | process containerd 7 /usr/bin/containerd                  | ERROR runtime-foreign | pid 7
        installed    | unit etcd active disabled /lib/etcd.service               | ERROR etcd-member-foreign | /lib/etcd.service
        installed    | file /var/lib/rancher/k3s/agent                           | WARNING installer-remains | k3s
        foreign-runtime-config | disabled_plugins = [;  "zfs",;  "io.containerd.grpc.v1.cri";] | WARNING runtime-cri-disabled | v1.cri
        foreign-runtime-config | disabled_plugins = [];required_plugins = ["cri"];SystemdCgroup = true |  |
        foreign-runtime-config | SystemdCgroup=false                             | WARNING runtime-cgroup-driver | will use systemd
        cni-state    | configured>yes;cni0>10.244.1.1/24;flannel.1>10.244.1.0/32 |                     |
        cni-state    | configured>yes;/etc/cni/net.d/00-multus.conf>"type":"multus" |                  |
        cni-state    | configured>yes;cni0>10.42.0.1/24                          | ERROR cni-leftover  | 10.42.0.1/24
        cni-state    | cni0>10.244.7.1/24                                        | ERROR cni-leftover  | another part
        cni-state    | /etc/cni/net.d/10-calico.conflist>"type":"calico"         | ERROR cni-leftover  | sets up calico
        cni-state    | /etc/cni/net.d/87-podman.conflist>"subnet":"10.88.0.0/16" | WARNING cni-leftover | 10.88.0.0/16
        cni-state    | /etc/cni/net.d/99-loopback.conf>"type":"loopback"         |                     |
        """)
    void judgesWhatTheHostReports(String script, String answer, String verdict, String evidence) {
        List<Finding> findings =
                judge(clean(script + ".sh", answer.replace(';', '\n').replace('>', '\t')), FRESH);

        assertThat(verdicts(findings)).isEqualTo(Stream.ofNullable(verdict).toList());
        findings.forEach(finding -> assertThat(finding.evidence()).contains(evidence));
    }

    @Test
    void whatCannotBeSeenIsUnknown() {
        assertThat(verdicts(judge(Recorded.answers(), CLAIMED)))
                .containsExactly(
                        "UNKNOWN port-in-use",
                        "UNKNOWN kubelet-foreign",
                        "UNKNOWN runtime-cri-disabled",
                        "UNKNOWN etcd-data-foreign",
                        "UNKNOWN cni-leftover");
    }

    @Test
    void portsFollowTheInventory() {
        Site site = Sites.of(1, 1)
                .with("kubelet_config: {healthzPort: 0, readOnlyPort: 10255}")
                .with("kube_proxy_extra_args: ['--metrics-bind-address=0.0.0.0:9249']")
                .with("etcd_extra_args: ['--listen-metrics-urls=http://localhost:2381']")
                .build();
        assertThat(site.footprint(site.machines().get("node1")).listeners())
                .extracting(listener -> listener.at().port())
                .containsExactlyInAnyOrder(
                        2379, 2379, 2380, 2381, 6443, 10257, 10259, 10250, 10255, 10256, 9249, 10244, 8472, 20244);
    }

    @Test
    void aNetworkOfTheUsersOwnIsNoLeftover() {
        assertThat(judge(
                        clean("cni-state.sh", "cni0\t10.42.0.1/24"),
                        Sites.of(1, 1).with("kube_network_plugin: none").build()))
                .isEmpty();
    }

    @Test
    void theInventoryMustNotSplitTheCgroupDrivers() {
        Site site =
                Sites.of(1, 1).with("kubelet_config: {cgroupDriver: cgroupfs}").build();
        assertThat(verdicts(judge(clean("installed.sh", ""), site))).containsExactly("ERROR runtime-cgroup-driver");
    }

    @Test
    void etcdDataIsOursOnlyIfWeHaveStartedEtcd() {
        assertThat(judge(clean("etcd-data.sh", "started yes"), CLAIMED)).isEmpty();
        assertThat(verdicts(judge(clean("etcd-data.sh", "started no"), CLAIMED)))
                .containsExactly("ERROR etcd-data-foreign");
    }

    /** A host with nothing on it, but for one answer. */
    private static Recorded clean(String script, String answer) {
        return Recorded.answers()
                .present("port-holders.sh", "")
                .present("installed.sh", "")
                .present("cni-state.sh", "")
                .elseAbsent()
                .present(script, answer);
    }

    private static List<Finding> judge(Recorded answers, Site site) {
        return Checks.leftovers().stream()
                .flatMap(check -> answers.judgedBy(check, site, "node1").stream())
                .toList();
    }

    private static List<String> verdicts(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.severity() + " " + finding.id())
                .toList();
    }

    @Test
    void twoOfOurServicesCannotShareAPort() {
        assertThat(Recorded.answers()
                        .judgedBy(
                                new PortsFree(),
                                Sites.of(1, 1)
                                        .with("kubelet_config: {port: 10256}")
                                        .build(),
                                "node1"))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.blocks()).isTrue();
                    assertThat(finding.message() + finding.evidence()).contains("10256", "kubelet", "kube-proxy");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"banana", "0", "70000"})
    void aKubeletPortThatIsNoPortIsRefused(String port) {
        assertThatThrownBy(() -> Sites.of(1, 1)
                        .with("kubelet_config: {port: " + port + "}")
                        .cluster())
                .hasMessageContaining("kubelet_config.port must be a port");
    }
}
