package provision.cluster;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * One variable of the {@link VariableTable}.
 *
 * @param title its name, or that of the entry which it shares with others
 * @param usual its default
 */
public record Row(
        String name, String section, String title, @Nullable Object usual, Map<String, Object> keys) {
    public boolean has(String key) {
        return keys.containsKey(key);
    }

    public String text(String key) {
        return Objects.toString(keys.get(key), "");
    }

    /** A single value counts as a list of one. */
    List<String> texts(String key) {
        return keys.get(key) instanceof List<?> list
                ? list.stream().map(Object::toString).toList()
                : has(key) ? List.of(text(key)) : List.of();
    }

    boolean honoured() {
        return has("read") || has("sets");
    }

    public List<String> spellings() {
        return has("spellings") ? texts("spellings") : List.of(name);
    }

    /** The values of a row that is not delivered which ask for nothing. */
    List<String> accepted() {
        return has("only")
                ? texts("only")
                : Stream.ofNullable(usual)
                        .map(Row::spelt)
                        .filter(text -> !text.isEmpty())
                        .toList();
    }

    /** What to do about any other. */
    public String fix() {
        return has("fix")
                ? text("fix")
                : "remove it"
                        + accepted().stream()
                                .limit(1)
                                .map(value -> ", or set it to " + value)
                                .collect(Collectors.joining());
    }

    /** A value as one line, with commas between the items of a list. */
    static String spelt(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + spelt(entry.getValue()))
                    .collect(Collectors.joining(","));
        }
        return value instanceof List<?> list
                ? list.stream().map(Row::spelt).collect(Collectors.joining(","))
                : value.toString();
    }

    public String status() {
        if (has("asks")) {
            return has("warns") ? "not delivered, and a warning" : "not delivered, and an error";
        }
        return has("ignored") ? "without effect" : "honoured";
    }

    /** In Markdown. */
    public String meaning() {
        if (has("asks")) {
            return (accepted().isEmpty() ? "Any value" : "Any value but " + codes(accepted())) + " asks for "
                    + text("asks") + "." + (has("with") ? " " + condition() : "");
        }
        List<String> targets = keys.get("sets") instanceof Map<?, ?> map
                ? map.keySet().stream().map(Object::toString).toList()
                : texts("sets");
        return Stream.of(
                        text("ignored"),
                        text("doc"),
                        targets.isEmpty()
                                ? ""
                                : "Sets "
                                        + codes(targets.stream().map(Row::shown).toList()) + ".",
                        has("values") ? "One of " + codes(texts("values")) + "." : "",
                        has("with") ? condition() : "",
                        has("when") ? "Only with `" + text("when") + "`." : "",
                        has("unless") ? "Not with `" + text("unless") + "`." : "")
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(" "));
    }

    private String condition() {
        return "Only with `" + text("with").replace("=", ": ") + "`.";
    }

    /** In Markdown; "" if the table has none. */
    public String whenUnset() {
        return has("unset") || usual == null
                ? text("unset")
                : "`"
                        + (usual instanceof List<?> || usual instanceof Map<?, ?>
                                ? new Yaml(flow()).dump(usual).strip()
                                : usual)
                        + "`";
    }

    private static DumperOptions flow() {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.FLOW);
        options.setSplitLines(false);
        return options;
    }

    private static String shown(String target) {
        return target.contains(" --")
                ? target
                : target.replaceFirst("^cri", "containerd_config plugins cri").replace(' ', '.');
    }

    private static String codes(List<String> values) {
        return values.stream().map(value -> "`" + value + "`").collect(Collectors.joining(", "));
    }
}
