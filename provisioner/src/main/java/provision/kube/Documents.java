package provision.kube;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/** YAML and JSON, made from plain maps and lists. */
public final class Documents {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Documents() {}

    /** An ordered map of alternating keys and values. */
    public static Map<String, Object> map(Object... pairs) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put((String) pairs[i], pairs[i + 1]);
        }
        return map;
    }

    /** The base with the other's entries over it; maps within are merged likewise. */
    public static Map<String, Object> merge(Map<?, ?> base, Map<?, ?> over) {
        Map<String, Object> merged = new LinkedHashMap<>();
        base.forEach((key, value) -> merged.put(key.toString(), value));
        over.forEach((key, value) -> merged.put(
                key.toString(),
                merged.get(key.toString()) instanceof Map<?, ?> old && value instanceof Map<?, ?> more
                        ? merge(old, more)
                        : value));
        return merged;
    }

    public static String yaml(Object data) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setSplitLines(false);
        options.setDereferenceAliases(true);
        return new Yaml(options).dump(data);
    }

    /** Empty if the text is no YAML map. */
    public static Optional<Map<?, ?>> fromYaml(String text) {
        try {
            return new Yaml(new SafeConstructor(new LoaderOptions())).load(text) instanceof Map<?, ?> map
                    ? Optional.of(map)
                    : Optional.empty();
        } catch (YAMLException malformed) {
            return Optional.empty();
        }
    }

    public static JsonNode tree(Object data) {
        return JSON.valueToTree(data);
    }

    public static String json(Object data) {
        return tree(data).toString();
    }

    public static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }

    /** The elements of an array; none if it is missing. */
    public static Stream<JsonNode> elements(JsonNode array) {
        return array.valueStream();
    }
}
