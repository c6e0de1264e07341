package provision.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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

    @Test
    void theManualIsTheCatalogue() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Checks

                Every finding has one of these ids. `provision checks` lists them, `provision explain ID` describes one, and
                `--skip-check ID` waives one. Those under "In logs" come from [a log's wording](commands.md#explaining-a-log).

                This page is generated from `resources/provision/checks` and `resources/provision/signatures`. After a change
                there, run `mvn test -Dtest=CatalogueTest -Dupdate.docs=true`.
                """);
        catalogue.families().forEach((family, entries) -> {
            page.append("\n## " + family + "\n\n| Id | Meaning | Fix |\n|---|---|---|\n");
            for (Catalogue.Entry entry : entries) {
                page.append(Stream.of("`" + entry.id() + "`", entry.summary() + ". " + entry.cause(), entry.fix())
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

    private static String source() throws IOException {
        StringBuilder all = new StringBuilder(Files.readString(Path.of("../provision")));
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file));
            }
        }
        return all.toString();
    }
}
