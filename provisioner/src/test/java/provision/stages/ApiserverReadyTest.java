package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.host.Script;
import provision.ssh.Output;
import provision.testing.LocalShell;

/** The one question that decides which contexts of the admin kubeconfig work. */
class ApiserverReadyTest {
    private static final String ETCD = "[+]ping ok\\n[-]etcd failed: reason withheld";

    @TempDir
    Path folder;

    @Test
    void aRequestThatWentToAFrozenEtcdMemberDoesNotCountAgainstTheApiserver() throws IOException {
        assertThat(ask(2, ETCD).ok()).isTrue();
    }

    @Test
    void anApiserverThatNeverReachesEtcdIsNotReady() throws IOException {
        Output answer = ask(100, ETCD);

        assertThat(answer.ok()).isFalse();
        assertThat(answer.complaint()).contains("[-]etcd failed");
    }

    @Test
    void aFrozenApiserverIsWaitedForOnce() throws IOException {
        assertThat(ask(1, "net/http: TLS handshake timeout").complaint()).contains("TLS handshake timeout");
        assertThat(Files.readAllLines(folder.resolve("calls"))).hasSize(1);
    }

    private Output ask(int failures, String complaint) throws IOException {
        Path kubectl = Files.writeString(folder.resolve("kubectl"), """
                #!/bin/sh
                echo called >>calls
                [ "$(wc -l <calls)" -le %d ] || exec echo ok
                echo '%s' >&2
                exit 1
                """.formatted(failures, complaint));
        Files.setPosixFilePermissions(kubectl, PosixFilePermissions.fromString("rwx------"));
        try (ServerSocket port = new ServerSocket(0, 5, InetAddress.getByName("127.0.0.1"))) {
            Script script = Script.of("apiserver-ready", "127.0.0.1", Integer.toString(port.getLocalPort()));
            return new LocalShell(folder).run(script.standalone(folder.toString()), Duration.ofMinutes(1));
        }
    }
}
