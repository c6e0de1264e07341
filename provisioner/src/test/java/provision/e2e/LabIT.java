package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The other tests are only as good as the hosts and the instruments that are tested here. */
class LabIT {
    private static Lab lab;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2);
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    void hostsAreDistinctMachinesWithoutPython() {
        assertThat(lab.hosts())
                .extracting(host -> host.run("cat /etc/machine-id"))
                .doesNotHaveDuplicates();
        assertThat(lab.hosts())
                .extracting(host -> host.run("cat /etc/ssh/ssh_host_ed25519_key"))
                .doesNotHaveDuplicates();
        assertThat(lab.host("node1").attempt("command -v python3 python").exit())
                .isNotZero();
    }

    @Test
    void aHostCannotChangeTheMachineOrFindAWayOut() {
        LabHost host = lab.host("node1");
        String nowhere = host.address().replaceAll("\\d+$", "254");

        assertThat(host.run("ip route show default")).startsWith("default via " + nowhere + " ");
        assertThat(host.run("grep nameserver /etc/resolv.conf")).isEqualTo("nameserver " + nowhere);
        assertThat(host.attempt("test -w /proc/sys/vm/swappiness").exit()).isNotZero();
        assertThat(host.attempt("test -w /proc/sys/net/ipv4/ip_forward").exit()).isZero();
        assertThat(host.run("cat /proc/1/cgroup").lines()).allMatch(line -> line.matches(".*:/(init.scope)?"));
    }

    @Test
    void aRebootKeepsAddressKeysAndFilesAndLosesTheRest() {
        LabHost host = lab.host("node2");
        host.run("echo kept >/root/note; touch /run/note");

        host.reboot();

        assertThat(ssh("root", host, "cat /root/note")).isEqualTo("kept");
        assertThat(ssh("ops", host, "sudo -n id -un")).isEqualTo("root");
        assertThat(host.attempt("test -e /run/note").exit()).isNotZero();
    }

    @Test
    void aSnapshotShowsChangedFilesAndNoOthers() {
        LabHost host = lab.host("node1");
        host.run("touch /opt/edited /opt/removed /opt/opened");
        Snapshot before = lab.files();

        ssh("root", host, "echo more >/opt/edited; rm /opt/removed; chmod 666 /opt/opened; mkdir /var/lib/kubelet/new");

        assertThat(lab.files().changedSince(before))
                .containsExactly(
                        "node1:/opt/edited", "node1:/opt/opened", "node1:/opt/removed", "node1:/var/lib/kubelet/new");
    }

    @Test
    void serviceStartsShowARestart() {
        LabHost host = lab.host("node1");
        host.write("/etc/systemd/system/etcd.service", "[Service]\nType=exec\nExecStart=/bin/sleep infinity\n");
        host.run("systemctl start etcd");
        Snapshot before = lab.serviceStarts();
        assertThat(lab.serviceStarts().changedSince(before)).isEmpty();

        host.run("systemctl restart etcd");

        assertThat(lab.serviceStarts().changedSince(before)).containsExactly("node1:etcd");
        assertThat(host.argumentsOf("etcd")).containsExactly("/bin/sleep", "infinity");
    }

    private static String ssh(String user, LabHost host, String command) {
        return Completed.run(List.of(
                        "ssh",
                        "-F",
                        "none",
                        "-o",
                        "BatchMode=yes",
                        "-o",
                        "UserKnownHostsFile=" + lab.knownHosts(),
                        "-i",
                        lab.key().toString(),
                        user + "@" + host.address(),
                        command))
                .output();
    }
}
