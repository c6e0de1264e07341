package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.testcontainers.utility.MountableFile;

/** What earlier installations leave on a host is planted on real ones, and named by one preflight. */
class LeftoversIT {
    private static Lab lab;
    private static Run run;

    @BeforeAll
    static void plantAndLook() {
        lab = Lab.start(3);
        LabHost kubeadm = lab.host("node1");
        kubeadm.container()
                .copyFileToContainer(
                        MountableFile.forHostPath(lab.artifacts().resolve("containerd")), "/usr/bin/containerd");
        kubeadm.run("""
                mkdir -p /etc/containerd /etc/cni/net.d /etc/systemd/system/kubelet.service.d
                printf 'disabled_plugins = ["cri"]\\n#SystemdCgroup = true\\n' >/etc/containerd/config.toml
                printf '[Service]\\nExecStart=\\nExecStart=/bin/false\\n' >/etc/systemd/system/kubelet.service.d/10-kubeadm.conf
                echo '{"type": "bridge", "ipam": {"subnet": "10.88.0.0/16"}}' >/etc/cni/net.d/05-old.conf
                ip link add cni0 type bridge
                ip address add 10.42.0.1/24 dev cni0""");
        service(kubeadm, "containerd", "/usr/bin/containerd");
        service(kubeadm, "kubelet", "/bin/false");
        service(kubeadm, "etcd", "/bin/sleep 600");
        service(kubeadm, "balancer", "/usr/bin/systemd-socket-activate -l 6443 --accept /bin/true");

        LabHost k3s = lab.host("node2");
        k3s.run("""
                cp /bin/sleep /usr/local/bin/k3s
                mkdir /etc/containerd
                echo '  SystemdCgroup = false' >/etc/containerd/config.toml
                ip link add flannel.1 type vxlan id 1 dstport 8472
                ip address add 10.42.1.0/32 dev flannel.1
                printf '[Socket]\\nListenStream=127.0.0.1:10248\\n' >/etc/systemd/system/agent.socket
                printf '[Service]\\nExecStart=/bin/true\\n' >/etc/systemd/system/agent.service
                systemctl start agent.socket""");
        service(k3s, "k3s-agent", "/usr/local/bin/k3s 600");

        LabHost stopped = lab.host("node3");
        stopped.run("touch /var/lib/kubelet/kubeadm-flags.env");
        // Neither is in the way: a worker has no apiserver, and the kubelet's health port is on loopback.
        service(
                stopped,
                "bystander",
                "/usr/bin/systemd-socket-activate -l 6443 -l " + stopped.address() + ":10248 --accept /bin/true");

        Await.until(
                "the listener is up", () -> assertThat(kubeadm.listensOn(6443)).isTrue());
        run = lab.inventory().provision("up").exited(3);
    }

    private static void service(LabHost host, String name, String command) {
        host.write(
                "/lib/systemd/system/" + name + ".service",
                "[Service]\nExecStart=" + command + "\n[Install]\nWantedBy=multi-user.target\n");
        host.run("systemctl enable --now " + name);
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        node1 | port-in-use           | :6443 is held by /usr/bin/systemd-socket-activate, pid | disable --now balancer.service
        node2 | port-in-use           | 127.0.0.1:10248 is held by           | disable --now agent.socket
        node1 | kubelet-foreign       | kubelet.service.d/10-kubeadm.conf    | kubeadm reset; systemctl disable --now kubelet
        node2 | kubelet-foreign       | /usr/local/bin/k3s runs as pid       | k3s-agent-uninstall.sh
        node3 | installer-remains     | /var/lib/kubelet/kubeadm-flags.env   | kubeadm reset
        node1 | runtime-foreign       | /usr/bin/containerd runs as pid      | disable --now containerd
        node1 | runtime-cri-disabled  | disabled_plugins = ["cri"]           | replaces it
        node2 | runtime-cgroup-driver | SystemdCgroup = false                | replaces it
        node1 | etcd-member-foreign   | etcd.service is active and enabled   | disable --now etcd
        node1 | cni-leftover          | cni0 has 10.42.0.1/24                | ip link delete cni0
        node1 | cni-leftover          | 05-old.conf sets up bridge with 10.88.0.0/16 | move it out
        node2 | cni-leftover          | flannel.1 has 10.42.1.0/32           | ip link delete flannel.1
        """)
    void namesTheLeftover(String host, String id, String evidence, String fix) {
        assertThat(run.findings(id)).anySatisfy(finding -> {
            assertThat(finding.host()).isEqualTo(host);
            assertThat(finding.evidence()).contains(evidence);
            assertThat(finding.fix()).contains(fix);
        });
    }

    @Test
    void listenersThatAreNotInTheWayRaiseNoAlarm() {
        assertThat(run.findings("port-in-use"))
                .extracting(Run.FindingEvent::host)
                .containsExactlyInAnyOrder("node1", "node2");
    }

    @Test
    void nothingWasChanged() {
        lab.hosts().forEach(host -> host.run("test ! -e /var/lib/provision"));
    }
}
