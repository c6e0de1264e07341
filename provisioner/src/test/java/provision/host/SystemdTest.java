package provision.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import provision.testing.Recorded;

class SystemdTest {
    @Test
    void keepsEachValueOneLiteralArgument() {
        ServiceSpec spec = new ServiceSpec(
                "demo",
                "Demo",
                List.of("/opt/my bin/demo", "--a=$HOME 50% \"x\" \\", ";"),
                Map.of("P", "a b$c%"),
                List.of("etcd"),
                false);

        assertThat(new Systemd().render(spec))
                .contains("ExecStart=\"/opt/my bin/demo\" \\\n  \"--a=$$HOME 50%% \\\"x\\\" \\\\\" \\\n  \";\"\n")
                .contains("Environment=\"P=a b$c%%\"\n")
                .contains("After=network-online.target etcd.service\n")
                .doesNotContain("Requires=");
    }

    @Test
    void aNewlineCannotStartADirective() {
        String value = "a\nUser=nobody";
        ServiceSpec spec =
                new ServiceSpec("demo", "Demo", List.of("/bin/demo", value), Map.of("P", value), List.of(), false);

        assertThat(new Systemd().render(spec))
                .contains("  \"a\\nUser=nobody\"\n", "Environment=\"P=a\\nUser=nobody\"\n")
                .doesNotContain("\nUser=");
    }

    @Test
    void readsAServiceThatWaitsToBeRespawned() {
        Probe<ServiceState> probe = new Systemd().state("etcd");
        String shown =
                "MainPID=0\nResult=exit-code\nNRestarts=3\nExecMainCode=1\nExecMainStatus=2\nActiveState=activating\n"
                        + "SubState=auto-restart\nUnitFileState=enabled\n";

        ServiceState state = Recorded.answers()
                .present("etcd", shown)
                .to(List.of(probe))
                .get(probe)
                .ignoringUnknown()
                .orElseThrow();

        assertThat(state.running()).isFalse();
        assertThat(state.summary()).isEqualTo("activating (auto-restart), exited with status 2, restarts: 3");
    }
}
