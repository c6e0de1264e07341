package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults of hosts, planted together on two of three, and named by one run of preflight. */
class HostFaultsIT {
    private static Lab lab;
    private static Snapshot planted;
    private static Run run;

    @BeforeAll
    static void plantFaults() {
        lab = Lab.start(3);
        LabHost first = lab.host("node1");
        first.run("""
                mkdir -p /srv/etcd /opt/cni
                mount -t tmpfs -o size=20m,nr_inodes=30 small /srv/etcd
                mount -t tmpfs -o noexec,size=2g hardened /opt/cni
                echo 'net.ipv4.ip_forward = 0' >/etc/sysctl.d/10-earlier.conf
                echo '-net/bridge/bridge-nf-call-iptables=0' >/etc/sysctl.d/95-hardening.conf
                """);
        LabHost second = lab.host("node2");
        second.run("""
                rm "$(readlink -f "$(command -v ip)")" /usr/sbin/iptables-save
                mount -t tmpfs -o ro frozen /usr/local/bin
                mkdir /srv/lower /srv/other
                mount -t overlay -o lowerdir=/srv/lower:/srv/other stacked /var/lib/containerd
                echo 0 >/run/lab/panic
                mount -o remount,bind,ro /proc/sys/kernel/panic
                if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
                  echo cpu cpuset memory >/run/lab/controllers
                  mount --bind /run/lab/controllers /sys/fs/cgroup/cgroup.controllers
                else
                  umount -l /sys/fs/cgroup/pids
                fi
                umount /etc/machine-id || true
                echo %s >/etc/machine-id
                """.formatted(first.run("cat /etc/machine-id").strip()));
        planted = lab.files();
        first.container()
                .getDockerClient()
                .updateContainerCmd(first.container().getContainerId())
                .withMemory(512L << 20)
                .withMemorySwap(512L << 20)
                .withCpuPeriod(100_000L)
                .withCpuQuota(50_000L)
                .exec();
        run = lab.inventory()
                .set("etcd_data_dir", "/srv/etcd/data")
                .provision("preflight")
                .exited(3);
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            host-memory          | node1 | error   | 512 MiB, by the cgroup limit
            host-cpu             | node1 | error   | 0.5 CPU, by the cgroup quota
            disk-space           | node1 | error   | /srv/etcd has 20 MiB free
            disk-inodes          | node1 | error   | /srv/etcd has 29 free inodes
            folder-noexec        | node1 | error   | /opt/cni is mounted noexec
            sysctl-overridden    | node1 | info    | /etc/sysctl.d/95-hardening.conf:1
            tool-missing         | node2 | error   | not found: ip (for provision)
            tool-missing         | node2 | error   | not found: iptables-save
            folder-read-only     | node2 | error   | it holds /usr/local/bin
            folder-file-system   | node2 | error   | /var/lib/containerd is overlay
            sysctl-read-only     | node2 | error   | kernel.panic is 0 and must be 10
            cgroup-controllers   | node2 | error   | is without pids
            machine-id-duplicate | node2 | error   | on node1, node2
            """)
    void namesTheFault(String id, String host, String severity, String evidence) {
        assertThat(run.findings(id)).as("%s", run.process()).anySatisfy(finding -> {
            assertThat(finding.host()).isEqualTo(host);
            assertThat(finding.severity()).isEqualTo(severity);
            assertThat(finding.evidence()).contains(evidence);
        });
    }

    @Test
    void aFileThatOursOverridesIsNoFault() {
        assertThat(run.findings("sysctl-overridden")).hasSize(1);
    }

    @Test
    void theHealthyHostGetsNoAlarm() {
        assertThat(run.alarms()).noneMatch(finding -> "node3".equals(finding.host()));
    }

    @Test
    void nothingIsChanged() {
        assertThat(lab.files().changedSince(planted)).isEmpty();
    }

    @Test
    void twoNamesForOneMachineAreRefused() throws IOException {
        LabHost host = lab.host("node3");
        String other = host.address().replaceFirst("\\d+$", "99");
        host.run("ip address add " + other + "/24 dev eth0");
        Files.writeString(
                lab.knownHosts(),
                host.knownHostsLine().replace(host.address(), other) + "\n",
                StandardOpenOption.APPEND);

        Run twice = lab.inventory()
                .group("kube_control_plane", "node3")
                .group("kube_node", "twin")
                .setOn("twin", "ansible_host", other)
                .provision("preflight")
                .exited(3);

        assertThat(twice.alarms()).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo("host-listed-twice");
            assertThat(finding.evidence()).contains("twin", other, "node3");
        });
    }
}
