package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

class AnsibleConfigTest {
    @TempDir
    Path folder;

    private final List<Finding> warnings = new ArrayList<>();

    @Test
    void readsAFileAsPeopleSaveIt() throws IOException {
        AnsibleConfig config = read(
                "\uFEFF# ours\r\n[defaults]\r\n  Inventory: a.ini, b/ ; both\r\n  remote_user = \"deploy\"\r\n  vault_password_file=.pass\r\n"
                        + "[ssh_connection]\r\nssh_args = -o A=1\r\n   -o UserKnownHostsFile=/dev/null -o B=2\r\n",
                Map.of("ANSIBLE_REMOTE_PORT", "2222"));

        assertThat(config.inventories()).containsExactly(folder.resolve("a.ini"), folder.resolve("b"));
        assertThat(config.vaultPasswordFile()).contains(folder.resolve(".pass"));
        assertThat(texts(config))
                .containsOnly(
                        Map.entry("ansible_user", "deploy"),
                        Map.entry("ansible_port", "2222"),
                        Map.entry("ansible_ssh_args", "-o A=1  -o B=2"));
    }

    @Test
    void theEnvironmentWins() throws IOException {
        assertThat(texts(read("[defaults]\nremote_user = a", Map.of("ANSIBLE_REMOTE_USER", "b"))))
                .containsEntry("ansible_user", "b");
    }

    @Test
    void namesALineThatIsNoSetting() {
        assertThatThrownBy(() -> read("[defaults]\nremote_user deploy", Map.of()))
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.findings().get(0).from().line())
                                .isEqualTo(2));
    }

    @Test
    void passesOverAFolderThatAnyoneMayWriteTo() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(read("[defaults]\nvault_password_file = run-me", Map.of()).vaultPasswordFile())
                .isEmpty();
        assertThat(warnings).extracting(Finding::id).containsExactly("ansible-config");
    }

    private static Map<String, String> texts(AnsibleConfig config) {
        return config.variables().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> ((Value.Scalar) entry.getValue().value()).text()));
    }

    private AnsibleConfig read(String text, Map<String, String> environment) throws IOException {
        Files.writeString(folder.resolve("ansible.cfg"), text);
        return AnsibleConfig.find(environment, folder, folder.resolve("home"), warnings::add);
    }
}
