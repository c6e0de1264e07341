package provision.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import provision.artifacts.Release;
import provision.artifacts.Releases;

/** Renders variables.yaml as the reference page. It reads the file itself, since a run has no use for the prose. */
final class VariablePage {
    private static final String HEAD = """
            # Variables

            These are the variables that provision knows. [Inventory](inventory.md) says where to set them, and which place
            wins. An empty value counts as unset.

            <!-- The tables and their text are generated from resources/provision/variables.yaml. After a change there, run
            mvn test -Dtest=VariableTableTest -Dupdate.docs=true -->
            """;

    private final Map<String, String> defaultVersions =
            Releases.builtIn().all().stream().collect(Collectors.toMap(Release::variable, Release::version));
    private final List<Section> sections = new ArrayList<>();

    record Section(String title, String intro, List<Entry> entries) {}

    /** A row with all of its keys, as they are written. */
    record Entry(String name, Map<?, ?> keys) {
        String text(String key) {
            return Objects.toString(keys.get(key), "");
        }
    }

    VariablePage() throws IOException {
        LoaderOptions strict = new LoaderOptions();
        strict.setAllowDuplicateKeys(false);
        Map<String, Map<?, ?>> file =
                new Yaml(strict).load(Files.readString(Path.of("src/main/resources/provision/variables.yaml")));
        file.forEach((title, section) -> {
            List<Entry> entries = new ArrayList<>();
            ((Map<?, ?>) section.get("rows"))
                    .forEach((name, keys) -> entries.add(new Entry((String) name, (Map<?, ?>) keys)));
            sections.add(new Section(title, Objects.toString(section.get("intro"), ""), entries));
        });
    }

    List<Entry> entries() {
        return sections.stream().flatMap(section -> section.entries().stream()).toList();
    }

    String render() {
        StringBuilder page = new StringBuilder(HEAD);
        for (Section section : sections) {
            page.append("\n## " + section.title() + "\n");
            if (!section.intro().isEmpty()) {
                page.append("\n" + section.intro() + "\n");
            }
            List<String> described = new ArrayList<>();
            List<String> refused = new ArrayList<>();
            List<String> named = new ArrayList<>();
            for (Entry entry : section.entries()) {
                if (entry.keys().containsKey("only")) {
                    refused.add(refused(entry));
                } else if (entry.keys().containsKey("doc")) {
                    described.add(line(names(entry), entry.text("doc"), whenUnset(entry)));
                } else {
                    named.add("- " + code(entry.name()) + "\n");
                }
            }
            page.append(block("| Variable | Meaning | Default |\n|---|---|---|\n", described))
                    .append(block("| Variable | Accepted | Any other value asks for |\n|---|---|---|\n", refused))
                    .append(block("", named));
        }
        return page.toString();
    }

    private static String refused(Entry entry) {
        Object only = entry.keys().get("only");
        return line(
                code(entry.name()), codes(only instanceof List<?> values ? values : List.of(only)), entry.text("asks"));
    }

    private static String names(Entry entry) {
        return entry.keys().get("spellings") instanceof List<?> spellings ? codes(spellings) : code(entry.name());
    }

    private String whenUnset(Entry entry) {
        String value = defaultVersions.getOrDefault(entry.name(), entry.text("default"));
        return value.isEmpty() ? entry.text("unset") : code(value);
    }

    private static String block(String head, List<String> lines) {
        return lines.isEmpty() ? "" : "\n" + head + String.join("", lines);
    }

    private static String line(String... cells) {
        return Stream.of(cells).map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String codes(List<?> values) {
        return values.stream().map(VariablePage::code).collect(Collectors.joining(", "));
    }

    private static String code(Object value) {
        return "`" + value + "`";
    }
}
