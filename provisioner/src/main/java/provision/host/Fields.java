package provision.host;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lines of a key, a separator and a value, where keys may repeat. */
public record Fields(Map<String, List<String>> values) {
    public static Fields parse(String text, char separator) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        text.lines().filter(line -> line.indexOf(separator) > 0).forEach(line -> {
            int at = line.indexOf(separator);
            values.computeIfAbsent(line.substring(0, at), key -> new ArrayList<>())
                    .add(line.substring(at + 1).strip());
        });
        return new Fields(values);
    }

    public List<String> all(String key) {
        return values.getOrDefault(key, List.of());
    }

    /** The first value, or "" if there is none. */
    public String one(String key) {
        return all(key).stream().findFirst().orElse("");
    }
}
