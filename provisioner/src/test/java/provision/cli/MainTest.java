package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real process, on the pseudo-terminal of util-linux's {@code script}. */
@EnabledOnOs(OS.LINUX)
class MainTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"NO_COLOR=, '', true", "NO_COLOR=1, '', false", "NO_COLOR=, | cat, false"})
    void onlyATerminalIsRedrawn(String setting, String pipe, boolean live) throws IOException, InterruptedException {
        String output;
        // It never greets, so the run lasts until the host's timeout, which is several frames.
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(folder.resolve("hosts.yaml"), """
                    all:
                      hosts:
                        node1: {ansible_host: 127.0.0.1, ansible_port: %d, ansible_password: unused, ansible_ssh_common_args: -F none -o ConnectTimeout=1}
                      children:
                        kube_control_plane: {hosts: {node1: }}
                        kube_node: {hosts: {node1: }}
                    """.formatted(mute.getLocalPort()));
            output = onTerminal(
                    setting + " \"$JAVA\" -XX:TieredStopAtLevel=1 provision.cli.Main preflight -i hosts.yaml " + pipe);
        }
        assertThat(output).contains("hosts: node1", "Stopped in preflight", "Next: provision preflight -i hosts.yaml");
        assertThat(output.contains("\033")).as(output).isEqualTo(live);
        assertThat(output.contains("preflight on 1 host")).as(output).isEqualTo(live);
    }

    private String onTerminal(String command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("script", "-qec", command, "/dev/null")
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().put("HOME", folder.toString());
        builder.environment().put("TERM", "xterm");
        builder.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        return output;
    }
}
