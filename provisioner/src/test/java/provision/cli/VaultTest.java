package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Finding;
import provision.diagnostic.Redaction;
import provision.engine.Event;
import provision.ssh.SshTarget;

/** The fixtures were made by ansible-vault: extra.yml with the second password, the others with the first. */
class VaultTest {
    private static final Path FIXTURES = Path.of("src/test/resources/vault");
    private static final String FIRST = "pässword one";
    private static final String SUDO = "sudo-Secret 100%";

    private final FakeInstaller installer = new FakeInstaller();

    @TempDir
    Path folder;

    private Path hosts;
    private Path password;

    @BeforeEach
    void writeInventory() throws IOException {
        hosts = Files.writeString(
                folder.resolve("hosts.yaml"), "masters: {hosts: {node1: }}\nnodes: {hosts: {node1: }}");
        password = Files.writeString(folder.resolve("password"), FIRST + "\r\n");
        Files.createDirectories(folder.resolve("host_vars/node1"));
    }

    @Test
    void anInlineValueNeedsThePasswordOnlyWhenItIsUsed() throws IOException {
        use("inline.yml");
        assertThat(run("").exit()).isZero();

        String using = "ansible_password='{{ inline }}'";
        assertThat(run("", "-e", using).all()).contains("error[inventory-vault]", "inline.yml:1 (inline)");
        assertThat(run("other", "-e", using, "-J").all()).contains("error[vault-password-wrong]", "--ask-vault-pass");
        assertThat(run(FIRST, "-e", using, "--ask-vault-pass").exit()).isZero();
        assertThat(ssh().password().reveal()).isEqualTo("inline-{{ Secret");
    }

    @Test
    void filesOfBothFormatsOpenWithTheirOwnPasswords() throws IOException {
        use("vars.yml");
        Files.write(hosts, Files.readAllBytes(FIXTURES.resolve("encrypted.yaml")));
        Path program = Files.writeString(folder.resolve("print"), "#!/bin/sh\necho second\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        String extra = "@" + FIXTURES.resolve("extra.yml");

        assertThat(run("").all()).contains("error[inventory-vault]", "hosts.yaml:1");
        assertThat(run("", "-e", extra, "--vault-password-file", password).all())
                .contains("error[vault-password-wrong]", "extra.yml:1", "vault id prod");
        Invocation run = Invocation.with(
                installer,
                Map.of("ANSIBLE_VAULT_PASSWORD_FILE", password.toString()),
                "",
                "preflight",
                "-i",
                hosts,
                "-e",
                extra,
                "-e",
                "ansible_become_pass={{vault_sudo}}",
                "--vault-id",
                "prod@" + program);

        assertThat(run.exit()).as(run.all()).isZero();
        assertThat(ssh().user()).isEqualTo("hidden-user");
        assertThat(ssh().becomePassword().reveal()).isEqualTo(SUDO);
    }

    @Test
    void whatDerivesFromASecretIsNeverShown() throws IOException {
        use("vars.yml");
        Invocation invalid = run(FIRST, "-J", "-e", "kube_pods_subnet='{{ vault_range | upper }}'");
        assertThat(invalid.all()).contains("error[variable-invalid]").doesNotContainIgnoringCase("hidden-range");

        installer.preflightFindings.add(
                Finding.error("service-unhealthy", "it died").seen("bad value SUDO-SECRET 100%% or sudo-Secret 100%"));
        Invocation echoed = run(FIRST, "-J", "-e", "kubelet_extra_args=\"--v=2 --key='{{ vault_sudo | upper }}'\"");

        assertThat(echoed.all()).contains("bad value ********").doesNotContainIgnoringCase("sudo-Secret");
        for (String file : List.of("run.log", "journal.jsonl")) {
            assertThat(folder.resolve(".provision/hosts/runs/0001/" + file))
                    .content()
                    .contains("it died")
                    .doesNotContain("sudo-Secret");
        }
    }

    @Test
    void aListingNamesEncryptedVariablesWithoutTheirValues() throws IOException {
        use("vars.yml");
        use("inline.yml");

        Invocation run = Invocation.of("inventory", "--list", "-i", hosts, "--vault-password-file", password);

        assertThat(run.all()).contains("vault_range", "inline").doesNotContain("hidden-range", "Secret");
    }

    @Test
    void aDiffHidesTheSecretHoweverItIsQuotedAndTheOneBefore() {
        Redaction secrets = new Redaction();
        secrets.add("it's$a%secret");

        Event shown = Redacted.event(
                new Event.Changed("node", "node1", "write", "---key=former\n+--key='it'\\''s$$a%%secret'"), secrets);

        assertThat(((Event.Changed) shown).diff()).isEqualTo("-********\n+--key='********'");
    }

    @Test
    void aPasswordFileFromPowerShellReadsTheSame() throws IOException {
        use("vars.yml");
        Files.writeString(password, "\uFEFF" + FIRST.strip() + "\r\n", StandardCharsets.UTF_16LE);
        assertThat(run("", "--vault-password-file", password).exit()).isZero();
        // WSL shows every file of Windows as executable.
        assertThat(password.toFile().setExecutable(true)).isTrue();
        assertThat(run("", "--vault-password-file", password).exit()).isZero();

        Files.writeString(password, "café", StandardCharsets.ISO_8859_1);
        assertThat(run("", "--vault-password-file", password).all()).contains("neither UTF-8 nor UTF-16");
    }

    @Test
    void namesWhatIsWrongWithThePasswordFileOrTheEncryptedText() throws IOException {
        Path file = use("vars.yml");
        assertThat(run("", "--vault-password-file", folder.resolve("absent")).all())
                .contains("error[vault-password-file]", "it does not exist");

        assertThat(password.toFile().setExecutable(true)).isTrue();
        assertThat(run("", "--vault-password-file", password).exit()).isZero();
        Files.writeString(password, "#!/bin/sh\nexit 7\n");
        assertThat(run("", "--vault-password-file", password).all()).contains("ended with status 7");

        Files.write(file, Files.readAllLines(file).subList(0, 3));
        assertThat(run(FIRST, "-J").all()).contains("error[vault-damaged]", "vars.yml:1");
    }

    private Path use(String fixture) throws IOException {
        return Files.copy(FIXTURES.resolve(fixture), folder.resolve("host_vars/node1/" + fixture));
    }

    private Invocation run(String answer, Object... options) {
        Object[] arguments = Stream.concat(Stream.of("preflight", "-i", hosts), Stream.of(options))
                .toArray();
        return Invocation.with(installer, Map.of(), answer, arguments);
    }

    private SshTarget ssh() {
        return installer
                .requests
                .get(installer.requests.size() - 1)
                .cluster()
                .nodes()
                .get(0)
                .ssh();
    }
}
