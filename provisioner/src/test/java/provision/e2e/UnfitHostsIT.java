package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import provision.host.HostRecord;

/** Hosts that preflight must turn away at first sight, each for another reason, in one run. */
class UnfitHostsIT {
    @Test
    void everyHostsFaultIsNamedAtOnce() {
        try (Lab lab = Lab.start(7)) {
            lab.host("node1").run("mkdir -p /var/lib/etcd/member");
            lab.host("node2").run("mkdir -p /etc/kubernetes/pki; echo theirs >/etc/kubernetes/pki/kubelet.crt");
            lab.host("node3").write(HostRecord.PATH, "format 99\ncluster theirs\n");
            lab.host("node4").write(HostRecord.PATH, "cut sh");
            lab.host("node5").run("rm -f /usr/bin/ip /usr/sbin/ip");
            // As in a container that was started with sshd: it is process 1, and /run shows nothing of systemd.
            lab.host("node6").run("""
                    systemctl stop ssh
                    systemd-run --quiet unshare --pid --mount --fork --mount-proc \\
                      sh -c 'mount -t tmpfs none /run && mkdir -m 755 /run/sshd && exec /usr/sbin/sshd -D'""");
            Await.until(
                    "sshd listens again",
                    () -> assertThat(lab.host("node6").listensOn(22)).isTrue());
            String elsewhere = lab.host("node7").address() + "0";

            lab.inventory()
                    .setOn("node7", "ip", elsewhere)
                    .provision("up")
                    .exited(3)
                    .found("etcd-data-foreign", "node1", "/var/lib/etcd/member")
                    .found("cluster-foreign", "node2", "/etc/kubernetes/pki/kubelet.crt")
                    .found("host-format", "node3", "format 99")
                    .found("probe-failed", "node4", HostRecord.PATH)
                    .found("tool-missing", "node5", "ip")
                    .found("init-unsupported", "node6", "process 1 is sshd")
                    .found("host-address", "node7", elsewhere);
        }
    }
}
