package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

class IniInventoryTest {
    private static final String CLEAN = """
            [masters]
            cp[1:2]:2222 note="café au lait" kube_version=1.30

            [masters:vars]
            ansible_become = yes
            """;

    @TempDir
    Path folder;

    @Test
    void aValueKeepsItsTextAndItsLine() throws IOException {
        Map<String, Variable> variables = read(CLEAN).hosts().get(1).variables();

        assertThat(((Value.Scalar) variables.get("kube_version").value()).text())
                .isEqualTo("1.30");
        assertThat(variables.get("ansible_port").origin().line()).isEqualTo(2);
        assertThat(variables.get("ansible_become").origin().toString()).endsWith("hosts:5 (ansible_become)");
    }

    @Test
    void howAFileWasSavedDoesNotMatter() throws IOException {
        Map<String, Object> clean = read(CLEAN).listing(null, false).list();
        String windows = "\uFEFF" + CLEAN.replace("\n", "\r\n");

        for (byte[] saved : List.of(
                windows.getBytes(StandardCharsets.UTF_8),
                windows.getBytes(StandardCharsets.UTF_16LE),
                windows.getBytes(StandardCharsets.UTF_16BE),
                CLEAN.replace("\n", "\r").getBytes(StandardCharsets.UTF_8),
                CLEAN.strip().getBytes(StandardCharsets.UTF_8),
                CLEAN.replace("\n", " \t\n\n\t").replace(" kube", "\tkube").getBytes(StandardCharsets.UTF_8))) {
            Path file = Files.write(folder.resolve("saved"), saved);
            assertThat(Inventory.read(List.of(file), List.of())
                            .listing(null, false)
                            .list())
                    .isEqualTo(clean);
        }
    }

    @Test
    void reportsEveryFaultAtOnceAndQuotesNoValue() {
        List<Finding> errors = assertThrows(Failure.class, () -> read("""
                [a]
                h1 ansible_password = hunter2
                h2 ansible_password='hunter2
                h3 ansible_password=hunter2#3
                ansible_password=hunter2
                h4 x=1 x=2
                h5\u00A0x=1
                [a:var]
                x=1
                [two words]
                [a:vars]
                ansible_password: hunter2
                [a:children]
                h6 ansible_password=hunter2
                missing
                b
                [b:children]
                a
                [c:children]
                c
                [d:vars]
                """)).findings();

        assertThat(errors)
                .extracting(f -> f.id() + ":" + f.from().line())
                .containsExactly(
                        "ini-syntax:2",
                        "ini-syntax:3",
                        "ini-syntax:4",
                        "ini-syntax:5",
                        "ini-syntax:6",
                        "ini-syntax:7",
                        "ini-syntax:8",
                        "ini-syntax:10",
                        "ini-syntax:12",
                        "ini-syntax:14",
                        "inventory-structure:15",
                        "inventory-structure:21",
                        "inventory-group-cycle:16",
                        "inventory-group-cycle:20");
        assertThat(errors.toString()).contains("rename it to [a:vars]").doesNotContain("hunter2");
    }

    @Test
    void refusesWhatIsPastALimit() {
        Map.of(
                        "n[1:999][1:999]",
                        "more than 50000 hosts",
                        "n[1:50000]\n".repeat(10_000),
                        "expand too far",
                        "n x=" + "[".repeat(100_000),
                        "nested more than 100",
                        lines(200, i -> "[g" + i + ":children]\ng" + (i + 1)) + "[g200]",
                        "nested more than 100",
                        "n[1:50000]\n[all:vars]\n" + lines(5000, i -> "v" + i + "=1"),
                        "too many variables")
                .forEach((text, message) -> assertThatThrownBy(() -> read(text)).hasMessageContaining(message));
        assertThat(assertThrows(Failure.class, () -> read("some prose\n".repeat(5000)))
                        .findings())
                .hasSize(100);
    }

    @Test
    void aFolderMayHoldPlaceholdersAndKubespraysOwnFiles() throws IOException {
        Files.writeString(folder.resolve("hosts.ini"), CLEAN);
        Files.writeString(folder.resolve("later.yml"), "# nothing yet\n");
        Files.writeString(Files.createDirectory(folder.resolve("credentials")).resolve("key.creds"), "abcdef\n");

        assertThat(Inventory.read(List.of(folder), List.of()).hosts())
                .extracting(Inventory.Host::name)
                .containsExactly("cp1", "cp2");
    }

    @Test
    void aHostNamedLikeItsGroupKeepsItsVariables() throws IOException {
        Inventory inventory = read("[master]\nmaster ansible_host=198.51.100.1\nother\n");

        assertThat(inventory.hosts().get(0).variables()).containsKey("ansible_host");
        assertThat(inventory.hosts().get(1).variables()).isEmpty();
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    private Inventory read(String text) throws IOException {
        return Inventory.read(List.of(Files.writeString(folder.resolve("hosts"), text)), List.of());
    }
}
