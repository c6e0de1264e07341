package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListingTest {
    private static final Path CASES = Path.of("src/test/resources/inventories");

    @TempDir
    Path folder;

    @Test
    void listsWhatAnsibleListed() throws IOException {
        ObjectMapper json = new ObjectMapper();
        for (String name :
                List.of("kubespray.yaml", "vagrant.ini", "master-node.ini", "group-as-host.ini", "bastion")) {
            Listing listing =
                    Inventory.read(List.of(CASES.resolve(name)), List.of()).listing(null, false);

            assertThat(json.readTree(json.writeValueAsString(listing.list())))
                    .as(name)
                    .isEqualTo(
                            json.readTree(CASES.resolve(name + ".expected.json").toFile()));
        }
    }

    @Test
    void masksSecretsWhereverTheyStand() throws IOException {
        Map<String, ?> shown = read("""
                all:
                  hosts:
                    h:
                      ansible_ssh_pass: hunter2
                      ansible_become_password: "{{ first }}"
                      first: "{{ second }}"
                      second: hunter2
                      db_password: "{{ unset | default('hunter2') }}"
                      pin_token: 20002
                      https_proxy: http://me:hunter2@proxy.example:3128
                      registries: [{host: r.example, auth: hunter2, clientSecret: hunter2}]
                      env: [{name: API_KEY, value: hunter2}]
                      kubelet_extra_args: [--token=hunter2, --max-pods=9]
                      ansible_ssh_common_args: -o ProxyCommand="sshpass -p hunter2 ssh gate"
                      pem: "-----BEGIN PRIVATE KEY----- hunter2"
                      sealed: !vault hunter2
                      ansible_password=hunter2:
                      ansible_ssh_private_key_file: ~/.ssh/lab
                      ansible_ssh_extra_args: -o StrictHostKeyChecking=no -o PasswordAuthentication=no
                      kube_encrypt_secret_data: true
                """).listing(null, false).host("h");

        assertThat(shown.toString())
                .doesNotContain("hunter2", "20002")
                .contains("http://********@proxy.example:3128", "--max-pods=9", "~/.ssh/lab", "r.example")
                .contains("Checking=no -o PasswordAuthentication=no", "kube_encrypt_secret_data=true");
    }

    @Test
    void impliedGroupsCountOnlyWhenAskedFor() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("group_vars")).resolve("k8s_cluster"), "a: b");
        Inventory inventory = read("[masters]\nh\n");

        assertThat(inventory.listing(null, false).host("h")).isEmpty();
        assertThat(inventory.listing(null, true).host("h")).containsEntry("a", "b");
    }

    @Test
    void drawsOneGroupWithinALimit() throws IOException {
        Listing listing = read("[a:children]\nb\n[b]\nh[1:2]\n[c]\nh3\n").listing("!h1", false);

        assertThat(listing.graph("a")).containsExactly("@a:", "  |--@b:", "  |  |--h2");
        assertThatThrownBy(() -> listing.graph("d")).hasMessageContaining("no group d");
        assertThatThrownBy(() -> listing.host("h9")).hasMessageContaining("no host h9");
    }

    private Inventory read(String text) throws IOException {
        return Inventory.read(List.of(Files.writeString(folder.resolve("hosts"), text)), List.of());
    }
}
