package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;

/** The virtual machine of lab/vm. It has no side door as containers do, so it is reached with OpenSSH. */
record LabVm(Lab lab, String address) {
    static final String NAME = "vm";

    /** It goes when the lab is closed. */
    static LabVm start(Lab lab) {
        return new LabVm(
                lab,
                Completed.run(List.of(Lab.ROOT.resolve("lab/vm").toString(), "up", lab.name()))
                        .output());
    }

    /** Runs a script as root and returns its output. Fails the test if it fails. */
    String run(String script) {
        return Completed.run(List.of(
                        "ssh",
                        "-F/dev/null",
                        "-oBatchMode=yes",
                        "-oConnectTimeout=10",
                        "-oServerAliveInterval=10",
                        "-oUserKnownHostsFile=" + lab.knownHosts(),
                        "-i" + lab.key(),
                        "root@" + address,
                        script))
                .output();
    }

    void reboot() {
        String question = "cat /proc/sys/kernel/random/boot_id";
        String before = run(question);
        run("systemd-run --on-active=1 --timer-property=AccuracySec=1s systemctl reboot");
        Await.until(
                "the machine has booted again",
                Duration.ofMinutes(8),
                () -> assertThat(run(question)).isNotEqualTo(before));
    }
}
