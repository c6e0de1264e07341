package provision.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import provision.diagnostic.Finding;

/** The inventory variables that we know. The head of variables.yaml says what the keys of a row mean. */
final class VariableTable {
    private static final Map<String, Row> BY_NAME = load();

    /** In the order of the file. */
    static final List<Row> ROWS = List.copyOf(BY_NAME.values());

    record Row(
            String name,
            boolean read,
            List<String> spellings,
            List<String> slips,
            @Nullable String overrides,
            boolean version,
            boolean oneRole,
            @Nullable Refusal refusal) {}

    /**
     * The values that ask for something we would not deliver. Ignoring them would mislead.
     *
     * @param only the values that are delivered; empty for a switch that must be off
     */
    record Refusal(List<String> only, boolean verbatim, String asks, String fix) {
        Optional<Finding> judge(Setting setting) {
            return delivers(setting) ? Optional.empty() : Optional.of(setting.unsupported(asks, fix));
        }

        private boolean delivers(Setting setting) {
            if (only.isEmpty()) {
                return !setting.bool();
            }
            return only.contains(verbatim ? setting.text() : setting.text().replaceFirst("^ansible\\.builtin\\.", ""));
        }
    }

    private VariableTable() {}

    static boolean has(String name) {
        return BY_NAME.containsKey(name);
    }

    /** The row of a variable that the code may ask for: one that is read or refused. Any other name is a bug. */
    static Row row(String name) {
        Row row = BY_NAME.get(name);
        if (row == null || (!row.read() && row.refusal() == null)) {
            throw new IllegalArgumentException("variables.yaml neither reads nor refuses " + name);
        }
        return row;
    }

    private static Map<String, Row> load() {
        try (InputStream in = VariableTable.class.getResourceAsStream("/provision/variables.yaml")) {
            Map<String, Map<String, Map<String, Map<?, ?>>>> sections = new Yaml().load(Objects.requireNonNull(in));
            Map<String, Row> rows = new LinkedHashMap<>();
            for (var section : sections.values()) {
                Objects.requireNonNull(section.get("rows")).forEach((name, keys) -> rows.put(name, parse(name, keys)));
            }
            return Collections.unmodifiableMap(rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Row parse(String name, Map<?, ?> keys) {
        return new Row(
                name,
                isOn(keys, "read"),
                keys.containsKey("spellings") ? texts(keys, "spellings") : List.of(name),
                texts(keys, "slips"),
                (String) keys.get("overrides"),
                isOn(keys, "version"),
                isOn(keys, "one_role"),
                keys.containsKey("only") ? refusal(keys) : null);
    }

    private static Refusal refusal(Map<?, ?> keys) {
        List<String> only = texts(keys, "only");
        String usualFix = "remove it, or set it to " + (only.isEmpty() ? "false" : only.get(0));
        return new Refusal(
                only,
                isOn(keys, "verbatim"),
                (String) Objects.requireNonNull(keys.get("asks")),
                Objects.toString(keys.get("fix"), usualFix));
    }

    private static boolean isOn(Map<?, ?> keys, String key) {
        return keys.get(key) instanceof Boolean on && on;
    }

    private static List<String> texts(Map<?, ?> keys, String key) {
        return keys.get(key) instanceof List<?> list
                ? list.stream().map(Object::toString).toList()
                : List.of();
    }
}
