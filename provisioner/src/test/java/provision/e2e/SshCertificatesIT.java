package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Finding;
import provision.ssh.Connector;

class SshCertificatesIT {
    @TempDir
    Path home;

    @Test
    void pairsEachCertificateWithItsOwnKey() throws IOException {
        try (Lab lab = Lab.start(1);
                SshOperator me = new SshOperator(lab, home)) {
            LabHost host = lab.host("node1");
            Path authority = me.newKey("users", "-t", "ed25519", "-N", "");
            Path stranger = me.newKey("stranger", "-t", "ed25519", "-N", "");
            Completed.run(List.of("ssh-keygen", "-s", stranger.toString(), "-I", "me", "-n", "root", stranger + ".pub"))
                    .output();
            host.write("/etc/ssh/signers.pub", Files.readString(Path.of(authority + ".pub")));
            me.sshd(2046, "TrustedUserCAKeys=/etc/ssh/signers.pub", "MaxAuthTries=20");
            String socket = home.resolve("agent").toString();
            Process agent = new ProcessBuilder("ssh-agent", "-D", "-a", socket).start();
            try {
                for (String type : List.of("ed25519", "rsa")) {
                    Path key = me.newKey(type, "-t", type, "-N", "");
                    Completed.run(List.of(
                                    "ssh-keygen", "-s", authority.toString(), "-I", "me", "-n", "root", key + ".pub"))
                            .output();
                    Path signed = Files.move(Path.of(key + "-cert.pub"), home.resolve("signed-" + type + ".pub"));
                    me.environment.remove("SSH_AUTH_SOCK");
                    me.shell(me.target().port(2046).key(signed).arguments("-i", key.toString()));
                    me.shell(me.target()
                            .port(2046)
                            .key(stranger)
                            .arguments(
                                    "-i",
                                    key.toString(),
                                    "-oCertificateFile=" + stranger + "-cert.pub",
                                    "-oCertificateFile=" + signed));
                    Await.until(
                            "the agent takes the key",
                            () -> Completed.run(List.of("env", "SSH_AUTH_SOCK=" + socket, "ssh-add", key.toString()))
                                    .output());
                    me.environment.put("SSH_AUTH_SOCK", socket);
                    me.shell(me.target().port(2046).key(null).arguments("-oCertificateFile=" + signed));
                }
                Completed.run(List.of(
                                "env",
                                "SSH_AUTH_SOCK=" + socket,
                                "ssh-add",
                                lab.key().toString()))
                        .output();
                Connector.Connections connections =
                        me.connect(List.of(me.target().key(home.resolve("absent"))));
                assertThat(connections.shells()).hasSize(1);
                assertThat(connections.findings())
                        .extracting(Finding::id, Finding::blocks)
                        .containsExactly(tuple("ssh-key-file", false));
            } finally {
                agent.destroy();
            }
        }
    }
}
