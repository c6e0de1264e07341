package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's own stages on two bare hosts, with no cluster. */
@Tag("slow")
class PlaybookIT {
    private static final String PLAYBOOK = """
            stages:
              - name: prepare
              - name: echo
                groups: [special]
                before: [tool-missing]
                steps:
                  - command: {cmd: useradd --system echo, unless: id echo}
                  - template: {content: "{{ greeting }}\\n", dest: "/etc/it's $a 100%/echo.conf", owner: echo, mode: "0644"}
                  - copy: {content: "psk = tuna-7\\n", dest: /etc/echo.secret}
                  - copy:
                      dest: /etc/systemd/system/echo.service
                      content: |
                        [Service]
                        ExecStart=/bin/sh -c 'cat /etc/it*/echo.conf >>/var/log/echo; exec sleep infinity'
                        [Install]
                        WantedBy=multi-user.target
                  - command: {cmd: test ! -e /run/crash || exit 7; touch /run/passed, creates: /run/passed}
                  - service: {name: echo, state: started, enabled: yes, restart_on_change: true}
                  - sysctl: {name: net.ipv4.ip_local_port_range, value: 33000  60000}
                after:
                  - {command: test -s /var/log/echo, wait: 10}
              - name: binaries
              - name: runtime
            """;

    @Test
    void stepsAreShownAppliedRetriedAndThenLeftAlone(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("mine.yaml"), PLAYBOOK).toString();
        try (Lab lab = Lab.start(2)) {
            LabHost host = lab.host("node2");
            LabInventory inventory = lab.inventory()
                    .group("special", "node2")
                    .set("greeting", "hello")
                    .setOn("node2", "bin_dir", "/opt/my bin $HOME %h");

            Snapshot bare = lab.files();
            assertThat(inventory
                            .provisionAsText("up", "--playbook", file, "--dry-run")
                            .output())
                    .contains(
                            "run `useradd --system echo`",
                            "+[Service]",
                            "set net.ipv4.ip_local_port_range to 33000 60000");
            assertThat(lab.files().changedSince(bare)).isEmpty();

            assertThat(inventory.provision("up", "--playbook", file).succeeded().stagesThatWere("changed"))
                    .contains("node2:echo")
                    .doesNotContain("node1:echo");
            assertThat(
                            host.run(
                                    "stat -c '%U %a' /etc/it*/echo.conf; systemctl is-enabled echo; cat /proc/sys/net/ipv4/ip_local_port_range"))
                    .isEqualTo("echo 644\nenabled\n33000\t60000");
            assertThat(host.run("stat -c %a /etc/echo.secret")).isEqualTo("600");
            assertThat(host.argumentsOf("containerd")).first().isEqualTo("/opt/my bin $HOME %h/containerd");

            // The run ends between the file and the restart.
            host.run("rm /run/passed; touch /run/crash");
            Run broken = inventory
                    .set("greeting", "goodbye")
                    .provision("up", "--playbook", file)
                    .exited(1)
                    .found("change-failed", "node2", "exit status 7");
            assertThat(broken.stagesThatWere("blocked")).containsExactly("node2:binaries", "node2:runtime");
            assertThat(host.run("cat /etc/it*/echo.conf /var/log/echo; rm /run/crash"))
                    .isEqualTo("goodbye\nhello");

            inventory.provision("retry", "--playbook", file).succeeded();
            assertThat(inventory
                            .provision("up", "--playbook", file, "--stage", "echo")
                            .succeeded()
                            .stagesThatWere("changed"))
                    .isEmpty();
            assertThat(host.run("cat /var/log/echo")).isEqualTo("hello\ngoodbye");

            host.run("systemctl stop echo; userdel echo; rm /var/log/echo");
            inventory
                    .provision("status", "--playbook", file)
                    .exited(1)
                    .found("drift", "node2", "useradd")
                    .found("step-failed", "node2", "no user echo");
            host.run("useradd --system echo");
            Files.writeString(Path.of(file), PLAYBOOK.replace("[tool-missing]", "[{command: ls /nowhere}]"));
            inventory
                    .provision("up", "--playbook", file, "--stage", "echo")
                    .exited(1)
                    .found("playbook-check", "node2", "/nowhere");
            assertThat(host.attempt("systemctl is-active echo").exit()).isNotZero();
        }
    }
}
