package provision.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Asks the real ssh, about files in a home folder of its own. Nothing is connected to. */
class SshConfigTest {
    @TempDir
    Path home;

    private final List<Finding> remarks = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>(Map.of("USER", "me", "PATH", System.getenv("PATH")));

    @Test
    void followsPatternsIncludesMatchesAndTokens() throws IOException {
        write(".ssh/conf.d/web", "Host web? !web9\n HostName %h.example\n Port 2200\n IdentityFile ~/keys/%r@%h\n");
        write(".ssh/config", "Include conf.d/*\nMatch host *.example\n User ann\n UserKnownHostsFile \"/a b\" /c\n");
        write("system", "Host *\n User late\n ConnectTimeout 3\n");

        Hop hop = route("web1", null, null).get(0);

        assertThat(hop.endpoint()).isEqualTo("web1.example:2200");
        assertThat(hop.credentials().user()).isEqualTo("ann");
        assertThat(hop.credentials().configKeys()).containsExactly(home.resolve("keys/ann@web1.example"));
        assertThat(hop.trust().files()).startsWith(Path.of("/a b"), Path.of("/c"));
        assertThat(hop.patience().connect()).isEqualTo(3);
        assertThat(route("web9", null, null).get(0).endpoint()).isEqualTo("web9:22");
        assertThat(remarks).isEmpty();
    }

    @Test
    void theInventoryAndItsArgumentsWin() throws IOException {
        write(".ssh/config", "Host web\n User ann\n Port 2200\n ProxyJump gate\nMatch user bob\n HostName bobs\n");

        List<Hop> hops = route("web", "bob", 22, "-oProxyCommand=none");

        assertThat(hops).extracting(Hop::endpoint).containsExactly("bobs:22");
        assertThat(hops.get(0).credentials().user()).isEqualTo("bob");
        assertThat(route("web", null, null, "-F", "none"))
                .extracting(Hop::endpoint)
                .containsExactly("web:22");
    }

    @Test
    void eachJumpHostHasItsOwnSettingsFromTheNamedFile() throws IOException {
        write(".ssh/config", "Host *\n Port 1\n");
        write("other", """
                Host web
                  ProxyJump one,two
                Host one
                  User ann
                  ProxyJump outer:2200
                Host two
                  Port 2202
                  ProxyJump unused
                Host outer
                  ProxyCommand relay %h %p 100%%
                """);

        List<Hop> hops = route("web", null, null, "-F", "~/other");

        assertThat(hops).extracting(Hop::endpoint).containsExactly("outer:2200", "one:22", "two:2202", "web:22");
        assertThat(hops.get(0).command().reveal()).isEqualTo("relay outer 2200 100%");
        assertThat(hops.get(1).credentials().user()).isEqualTo("ann");
    }

    @Test
    void namesALoopAndABadLine() throws IOException {
        write(".ssh/config", "Host a\n ProxyJump b\nHost b\n ProxyJump a\n");
        assertThat(failure("a").evidence()).contains("loop");

        write(".ssh/config", "Host a\n User ann\n Prot 22\n");
        assertThat(failure("a").id()).isEqualTo("ssh-config");
        assertThat(failure("a").evidence()).contains(".ssh/config", "line 3", "prot");
    }

    @Test
    void checkingThatIsOffIsBlamedOnItsLine() throws IOException {
        write(".ssh/config", "Host web\n StrictHostKeyChecking no\n");

        route("web", null, null);

        assertThat(remarks)
                .extracting(Finding::id, finding -> finding.from().line())
                .containsExactly(tuple("ssh-host-key-unchecked", 2));
    }

    @Test
    void saysWhenSshIsNeededAndMissing() throws IOException {
        environment.put("PATH", home.toString());
        write("system", "Host *\n SendEnv LANG LC_*\n HashKnownHosts yes\n");
        assertThat(route("web", null, null).get(0).trust().hash()).isTrue();
        assertThat(remarks).isEmpty();

        write(".ssh/config", "Host web\n Port 2200\n");
        route("web", null, null);
        assertThat(remarks).extracting(Finding::id).containsExactly("ssh-config");
        assertThat(failure("web", "-F~/.ssh/config").id()).isEqualTo("ssh-config");
    }

    /** The kinds of line that Debian and Ubuntu, Rocky, macOS and systemd install. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Host *\n SendEnv LANG LC_*\n HashKnownHosts yes\n GSSAPIAuthentication yes",
                "Match final all\n Ciphers aes256-gcm@openssh.com,aes256-ctr\n MACs hmac-sha2-256\n ForwardX11Trusted yes",
                "Host *\n SendEnv LANG LC_*",
                "Host unix/* vsock/*\n ProxyCommand systemd-ssh-proxy %h %p\n ProxyUseFdpass yes\n StrictHostKeyChecking no"
            })
    void stockFilesChangeNothingAndGiveNoWarning(String stock) throws IOException {
        write("system", "Include " + home + "/system.d/*.conf\n");
        write("system.d/50.conf", stock + "\n");
        write(".ssh/config", "Host elsewhere\n User git\n");

        Hop hop = route("Web", null, null).get(0);

        assertThat(remarks).isEmpty();
        assertThat(hop.endpoint()).isEqualTo("web:22");
        assertThat(hop.credentials().defaultKeys()).isTrue();
        assertThat(hop.trust().addTo()).isEqualTo(home.resolve(".ssh/known_hosts"));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        Files.setPosixFilePermissions(
                Files.writeString(home.resolve(name), text), PosixFilePermissions.fromString("rw-------"));
    }

    private Finding failure(String address, String... arguments) {
        return assertThrows(Failure.class, () -> route(address, null, null, arguments))
                .findings()
                .get(0);
    }

    private List<Hop> route(String address, String user, Integer port, String... arguments) {
        SshOptions options = new SshOptions(null, false, null, home, environment, line -> {});
        SshTarget target = new SshTarget(
                address, address, port, user, null, null, true, null, List.of(arguments), List.of(), Map.of());
        return new Router(options, new SshConfig(options, home.resolve("system")), target, remarks::add).route();
    }
}
