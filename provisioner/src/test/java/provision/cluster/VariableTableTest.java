package provision.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.artifacts.Release;
import provision.artifacts.Releases;
import provision.diagnostic.Finding;
import provision.diagnostic.SecretNames;
import provision.inventory.Inventory;
import provision.inventory.Scope;

class VariableTableTest {

    /** From this heading on, the page is written by hand. */
    private static final String BY_HAND = "\n## Templates\n";

    private static final Pattern PAST_SETTINGS = Pattern.compile("\\.variables\\(\\)\\s*\\.get\\(\"(\\w+)\"\\)");

    @TempDir
    Path folder;

    @Test
    void theManualIsTheTable() throws IOException {
        for (VariablePage table : List.of(VariablePage.OURS, VariablePage.ADD_ONS, VariablePage.KUBESPRAYS)) {
            Path doc = Path.of("../docs", table.file().replace(".yaml", ".md"));
            String old = Files.exists(doc) ? Files.readString(doc) : "";
            String page = table.render() + (old.contains(BY_HAND) ? old.substring(old.indexOf(BY_HAND)) : "");
            if (Boolean.getBoolean("update.docs")) {
                Files.writeString(doc, page);
            }
            assertThat(Files.readString(doc).equals(page))
                    .as(doc + " is current; -Dtest=VariableTableTest -Dupdate.docs=true rewrites it")
                    .isTrue();
        }
    }

    @Test
    void eachRowHasTheKeysOfItsKind() {
        for (Row row : VariableTable.ROWS) {
            String allowed = row.has("read")
                    ? "read spellings slips overrides version one_role doc unset form values mirrors release addon with shape"
                    : row.has("sets")
                            ? "sets form values harmless when unless needs doc unset"
                            : row.has("asks") ? "asks only fix warns with" : "ignored doc";
            assertThat(row.keys().keySet()).as(row.name()).isSubsetOf((allowed + " default names").split(" "));
            assertThat(row.meaning()).as(row.name()).isNotBlank();
        }
    }

    @Test
    void eachNameBelongsToOneRow() throws IOException {

        assertThat(VariableTable.ROWS).allMatch(row -> row.spellings().contains(row.name()));
        assertThat(VariableTable.ROWS.stream()
                        .flatMap(row -> Stream.concat(row.spellings().stream(), row.texts("slips").stream())))
                .doesNotHaveDuplicates();
    }

    /** A template that cannot be evaluated gives a finding if, and only if, something reads its variable. */
    @Test
    void exactlyTheRowsThatSaySoAreRead() throws IOException {
        Set<String> read = readPastSettings();
        List<String> marked = new ArrayList<>();
        for (Row row : VariableTable.ROWS) {
            for (String name : row.spellings()) {
                if (row.honoured() || (row.has("asks") && !row.has("warns"))) {
                    marked.add(name);
                }
                if (ids(switches(row) + name + ": '{{ nowhere }}'").contains("template-undefined")) {
                    read.add(name);
                }
            }
        }

        assertThat(read).containsExactlyInAnyOrderElementsOf(marked);
    }

    @Test
    void askingForANameThatNoRowReadsIsABug() throws IOException {
        Settings settings = new Settings(inventory("").hosts().get(0), new HashSet<>());

        for (String name : List.of("kube_pod_subnet", "ansible_ssh_host", "ftp_proxy")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> settings.get(name, Setting::text))
                    .withMessageContaining(name);
        }
    }

    @Test
    void aDocumentedDefaultChangesNothing() throws IOException {
        List<String> defaults = VariableTable.ROWS.stream()
                .takeWhile(row -> !row.name().equals("cluster_name"))
                .filter(row -> !row.has("with"))
                .filter(row -> row.usual() != null)
                .map(row -> row.name() + ": " + row.usual())
                .toList();

        assertThat(defaults).contains("dns_domain: cluster.local");
        assertThat(read(String.join(", ", defaults)))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*\\.origins")
                .ignoringFieldsOfTypes(Scope.class)
                .isEqualTo(read(""));
    }

    /** Every value below a secret's name would be masked wherever it shows, be it "Node" or a registry's name. */
    @Test
    void noneOfKubespraysVariablesIsASecretAsAWhole() {
        assertThat(VariableTable.ROWS.stream()
                        .filter(Row::honoured)
                        .map(Row::name)
                        .filter(SecretNames::matches))
                .containsExactlyInAnyOrder("ansible_password", "ansible_become_password");
    }

    @Test
    void theVersionsAreThoseOfTheReleases() {
        assertThat(VariableTable.ROWS.stream().filter(row -> row.has("version")).map(Row::name))
                .containsExactlyInAnyOrderElementsOf(
                        Releases.builtIn().all().stream().map(Release::variable).toList());
    }

    @Test
    void aRefusalPassesItsOwnValuesAndNoOther() throws IOException {
        for (Row row : VariableTable.ROWS) {
            if (row.has("asks")) {
                for (String value : row.accepted()) {
                    assertThat(ids(switches(row) + row.name() + ": '" + value + "'"))
                            .as(row.name())
                            .isEmpty();
                }
                assertThat(ids(switches(row) + row.name() + ": other"))
                        .as(row.name())
                        .containsExactly(row.has("warns") ? "setting-ignored" : "setting-unsupported");
            }
        }
        assertThat(ids("ansible_connection: ansible.builtin.ssh")).isEmpty();
    }

    @Test
    void aRefusalSaysWhatWasAskedAndWhatToDo() throws IOException {
        assertThat(read("ipv6_stack: yes, dns_mode: manual").findings())
                .extracting(finding -> finding.message() + ": " + finding.fix())
                .containsExactly(
                        "dns_mode asks for another cluster DNS, which is not supported: remove it, or set it to coredns",
                        "ipv6_stack asks for IPv6, which is not supported: remove it, or set it to false");
    }

    @Test
    void onlyNamesThatAreReadAreSuggested() throws IOException {
        assertThat(ids("dns_domian: x")).containsExactly("variable-misspelt");
        assertThat(ids("container_manger: x, ansible_ssh_pipelinig: x")).isEmpty();
    }

    @Test
    void aSettingOfOneRoleMayStandInItsGroupAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("roles.yaml"), """
                kube_control_plane:
                  hosts: {a: }
                  vars: {etcd_version: 3.5.16, supplementary_addresses_in_ssl_keys: [lb.example], runc_version: 1.2.0}
                kube_node: {hosts: {b: }}
                """);

        assertThat(ClusterReader.read(Inventory.read(List.of(file), List.of()), Defaults.NONE)
                        .findings())
                .extracting(Finding::message)
                .containsExactly("runc_version is set for some hosts only, but applies to all");
    }

    /** The names that code outside this package takes straight from a host. */
    private static Set<String> readPastSettings() throws IOException {
        Set<String> names = new HashSet<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                PAST_SETTINGS.matcher(Files.readString(file)).results().forEach(match -> names.add(match.group(1)));
            }
        }
        return names;
    }

    /** Turns on the switches whose values name this variable, which is read only then. */
    private static String switches(Row row) {
        if (row.has("with")) {
            return (row.text("with").contains("=") ? row.text("with").replace("=", ": ") : row.text("with") + ": true")
                    + ", "
                    + (row.text("with").equals("kube_vip_enabled")
                                    && !row.name().equals("kube_vip_address")
                            ? "kube_vip_address: 192.0.2.9, "
                            : "");
        }
        return VariableTable.ROWS.stream()
                .filter(other -> !other.equals(row)
                        && other.usual() instanceof Boolean
                        && other.text("sets").matches("(?s).*\\$" + row.name() + "\\b.*"))
                .limit(1)
                .flatMap(other -> Stream.concat(
                        Stream.of(other.name() + ": true, "),
                        other.texts("needs").stream()
                                .filter(name -> !name.equals(row.name()))
                                .map(name -> name + ": x, ")))
                .collect(Collectors.joining());
    }

    private List<String> ids(String variables) throws IOException {
        return read(variables).findings().stream().map(Finding::id).toList();
    }

    private ClusterReading read(String variables) throws IOException {
        return ClusterReader.read(inventory(variables), Defaults.NONE);
    }

    private Inventory inventory(String variables) throws IOException {
        Path file = Files.writeString(
                folder.resolve("hosts.yaml"),
                "kube_master: {hosts: {a: }}\nkube_node: {hosts: {a: }}\nall: {vars: {" + variables + "}}");
        return Inventory.read(List.of(file), List.of());
    }
}
