package provision.cluster;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import provision.io.JarText;

/** The inventory variables that we know. The heads of its three files say what a row's keys mean. */
public final class VariableTable {
    private static final Map<String, Row> BY_NAME = load("variables.yaml", "add-on-variables.yaml", "kubespray.yaml");

    /** In the order of the files. */
    static final List<Row> ROWS = List.copyOf(BY_NAME.values());

    private static final Map<String, Row> BY_SPELLING = ROWS.stream()
            .flatMap(row -> row.spellings().stream().map(name -> Map.entry(name, row)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    private VariableTable() {}

    /** By any of its spellings. */
    public static Optional<Row> find(String name) {
        return Optional.ofNullable(BY_SPELLING.get(name));
    }

    public static Set<String> names() {
        return Collections.unmodifiableSet(BY_SPELLING.keySet());
    }

    /** The row of a variable that the code may ask for: one that has an effect or is judged. Any other name is a bug. */
    static Row row(String name) {
        Row row = BY_NAME.get(name);
        if (row == null || !(row.honoured() || row.has("asks"))) {
            throw new IllegalArgumentException("the variable table neither reads nor judges " + name);
        }
        return row;
    }

    private static Map<String, Row> load(String... files) {
        Map<String, Row> rows = new LinkedHashMap<>();
        LoaderOptions strict = new LoaderOptions();
        strict.setAllowDuplicateKeys(false);
        for (String file : files) {
            Map<String, Map<String, Map<String, Map<String, Object>>>> sections =
                    new Yaml(strict).load(JarText.read(file));
            sections.forEach((section, body) -> Objects.requireNonNull(body.get("rows"))
                    .forEach((title, keys) -> expand(section, title, keys).forEach(row -> {
                        if (rows.put(row.name(), row) != null) {
                            throw new IllegalStateException(row.name() + " has two rows");
                        }
                    })));
        }
        return Collections.unmodifiableMap(rows);
    }

    private static Stream<Row> expand(String section, String title, Map<String, Object> keys) {
        return keys.get("names") instanceof Map<?, ?> names
                ? names.entrySet().stream()
                        .map(each -> new Row(each.getKey().toString(), section, title, each.getValue(), keys))
                : Stream.of(new Row(title, section, title, keys.get("default"), keys));
    }
}
