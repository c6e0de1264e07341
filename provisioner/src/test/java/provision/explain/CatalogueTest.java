package provision.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogueTest {
    private static final Path DOC = Path.of("../docs/checks.md");
    private static final Pattern EMITTED = Pattern.compile(
            "(?:Finding\\s*\\.(?:error|warning|unknown|info|of)|new Cause)\\(\\s*\"([^\"]+)\"|error\\[([a-z-]+)]: %s");

    private final Catalogue catalogue = Catalogue.load();

    @Test
    void everyIdThatTheSourceEmitsIsDescribedOnce() throws IOException {
        Set<String> emitted = EMITTED.matcher(source())
                .results()
                .map(match -> match.group(1) == null ? match.group(2) : match.group(1))
                .collect(Collectors.toSet());
        List<String> ids = catalogue.entries().stream().map(Catalogue.Entry::id).toList();
        assertThat(emitted).contains("usage", "launcher");
        assertThat(emitted.stream().filter(id -> !ids.contains(id)))
                .as("not in resources/provision/checks")
                .isEmpty();
        assertThat(ids).doesNotHaveDuplicates();
    }

    @Test
    void everyDescribedIdIsInTheSource() throws IOException {
        String source = source();
        Set<String> inLogs = Signatures.load().all().stream().map(Signature::id).collect(Collectors.toSet());
        assertThat(catalogue.entries().stream()
                        .map(Catalogue.Entry::id)
                        .filter(id -> !inLogs.contains(id))
                        .filter(id -> !source.contains('"' + id + '"') && !source.contains("error[" + id + "]")))
                .as("described, but never emitted")
                .isEmpty();
    }

    /** Waivers apply to what a check returns. What is thrown, outside preflight, ends the work whatever was waived. */
    @Test
    void anErrorThatIsThrownIsMarkedAsUnwaivable() throws IOException {
        assertThat(ids("new (?:Failure|Refusal)\\(\\s*Finding\\s*\\.error\\(\\s*\"([a-z-]+)\"", source()))
                .contains("change-failed")
                .filteredOn(id -> unwaivable(id).isEmpty())
                .isEmpty();
    }

    /** These packages work before any check runs, and know nothing of waivers. */
    @Test
    void anErrorOfReadingOrConnectingOrDownloadingIsMarkedAsUnwaivable() throws IOException {
        for (String layer : List.of("inventory", "ssh", "artifacts")) {
            assertThat(ids("Finding\\s*\\.error\\(\\s*\"([a-z-]+)\"", text("src/main/java/provision/" + layer)))
                    .isNotEmpty()
                    .filteredOn(id -> unwaivable(id).isEmpty())
                    .as(layer)
                    .isEmpty();
        }
    }

    @Test
    void everyWaiverThatIsRecommendedCanBeGiven() throws IOException {
        assertThat(ids(
                        "--skip-check ([a-z]+(?:-[a-z]+)+)",
                        source() + text("src/main/resources/provision/checks") + text("../docs")))
                .contains("etcd-data-lost")
                .filteredOn(id -> unwaivable(id).equals(Catalogue.Entry.ALWAYS))
                .isEmpty();
    }

    /** The real program, with every id waived. Its hosts are behind a command that fails, so it opens no socket. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kube_pods_subnet=10.96.0.0/16 cluster_dns=192.0.2.1 ipv6_stack=true      | range-overlap dns-address setting-unsupported | ssh-proxy-command
            ip=192.0.2.1 kube_version=new kube_network_plugin=weave                  |                                               | ip-listed-twice variable-invalid setting-unsupported
            """)
    void theProgramWaivesWhatTheMarksSay(String variables, String waived, String refused, @TempDir Path folder)
            throws IOException, InterruptedException {
        List<String> passed = new ArrayList<>();
        List<String> stopped = new ArrayList<>();
        for (JsonNode finding : preflightWaivingAll(folder, variables)) {
            String id = finding.path("id").asText();
            if (finding.path("waived").asBoolean()) {
                passed.add(id);
            } else if (finding.path("severity").asText().equals("error")) {
                stopped.add(id);
            }
        }

        assertThat(passed)
                .containsAll(waived == null ? List.of() : List.of(waived.split(" ", -1)))
                .filteredOn(id -> unwaivable(id).equals(Catalogue.Entry.ALWAYS))
                .isEmpty();
        assertThat(stopped)
                .contains(refused.split(" ", -1))
                .filteredOn(id -> unwaivable(id).isEmpty())
                .isEmpty();
    }

    @Test
    void theManualIsTheCatalogue() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Checks

                Every finding has one of these ids. `provision checks` lists them, and `provision explain ID` describes one.
                Those under "In logs" come from [a log's wording](troubleshooting.md#explaining-a-log).

                `--skip-check ID` turns an error into a warning. One marked **Cannot be waived** stops the run all the same,
                at the latest in the stage that it concerns. `fetch`, `bundle` and `build` waive no error in the inventory.

                <!-- Generated from resources/provision/checks and resources/provision/signatures. After a change there, run
                mvn test -Dtest=CatalogueTest -Dupdate.docs=true -->
                """);
        catalogue.families().forEach((family, entries) -> {
            page.append("\n## " + family + "\n\n| Id | Meaning | Fix |\n|---|---|---|\n");
            for (Catalogue.Entry entry : entries) {
                String fix = entry.fix()
                        + entry.waiverLimit().map(limit -> " **" + limit + "**").orElse("");
                page.append(Stream.of("`" + entry.id() + "`", entry.summary() + ". " + entry.cause(), fix)
                        .map(cell -> cell.replace("|", "\\|").replace('\n', ' '))
                        .collect(Collectors.joining(" | ", "| ", " |\n")));
            }
        });
        if (Boolean.getBoolean("update.docs")) {
            Files.writeString(DOC, page);
        }
        assertThat(Files.readString(DOC).contentEquals(page))
                .as("docs/checks.md is current; -Dtest=CatalogueTest -Dupdate.docs=true rewrites it")
                .isTrue();
    }

    private String unwaivable(String id) {
        return catalogue
                .find(id)
                .orElseThrow(() -> new AssertionError("no check " + id))
                .unwaivable();
    }

    private List<JsonNode> preflightWaivingAll(Path folder, String variables) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("hosts.ini"), """
                [kube_control_plane]
                one.invalid
                [kube_node]
                two.invalid
                [all:vars]
                ansible_ssh_args=-F none -o ProxyCommand=false
                artifacts_dir=.
                """);
        Path output = folder.resolve("output");
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "provision.cli.Main",
                        "preflight",
                        "--inventory=hosts.ini",
                        "--known-hosts=known_hosts",
                        "--output=json",
                        "--extra-vars=" + variables,
                        catalogue.entries().stream()
                                .map(Catalogue.Entry::id)
                                .collect(Collectors.joining(",", "--skip-check=", "")))
                .directory(folder.toFile())
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().clear();
        command.environment().put("HOME", folder.toString());
        Process process = command.start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroy();
        }
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(Files.readString(output))
                .readAll();
    }

    private static List<String> ids(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    private static String source() throws IOException {
        return Files.readString(Path.of("../provision")) + text("src/main/java");
    }

    private static String text(String folder) throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file));
            }
        }
        return all.toString();
    }
}
