package provision.components.node;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import provision.kube.Documents;

/** Writes containerd's files. Their spelling is fixed: a change restarts containerd, and our scripts read them. */
final class Toml {
    private Toml() {}

    static String of(Map<?, ?> document) {
        return table("", document);
    }

    private static String table(String name, Map<?, ?> entries) {
        StringBuilder values = new StringBuilder();
        StringBuilder tables = new StringBuilder();
        entries.forEach((key, value) -> {
            if (value instanceof Map<?, ?> inner) {
                tables.append(table((name.isEmpty() ? "" : name + ".") + key(key), inner));
            } else {
                values.append(key(key) + " = " + value(value) + "\n");
            }
        });
        return (name.isEmpty() || values.isEmpty() ? "" : "\n[" + name + "]\n") + values + tables;
    }

    private static String key(Object key) {
        return key.toString().matches("[\\w-]+") ? key.toString() : Documents.json(key.toString());
    }

    /** JSON's strings, numbers and booleans are TOML's too. */
    private static String value(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> key(entry.getKey()) + " = " + value(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value instanceof List<?> list
                ? list.stream().map(Toml::value).collect(Collectors.joining(",", "[", "]"))
                : Documents.json(value);
    }
}
