package provision.cluster;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import provision.diagnostic.Secret;
import provision.inventory.Value;

/** The shapes that a row's value can have. Each reads a setting as plain maps, lists, strings, numbers and booleans. */
enum Form {
    TEXT(setting -> setting.text().strip()),
    SWITCH(Setting::bool),
    NUMBER(Setting::number),
    FOLDER(Setting::remoteFolder),
    LOG(setting -> setting.matching(Pattern.compile("-|/.*[^/]"), "the absolute path of a file, or -")),
    LIST(Form::list),
    MAP(Setting::plainMap),
    VALUES(Setting::helmValues),
    ITEMS_OF_TEXT(
            setting -> setting.items().stream().map(item -> item.text().strip()).toList()),
    ITEMS(setting -> setting.items().stream().map(Setting::plainMap).toList()),
    NAME(setting ->
            setting.matching(KubernetesNames.SUBDOMAIN, "a name of lower-case letters, digits, dots and hyphens")),
    DURATION(setting -> setting.matching(Pattern.compile("(\\d+[hms])+"), "a time such as 30s")),
    RANGE(setting -> setting.range().toString()),
    TEXTS(Form::texts),
    GATES(Form::gates),
    YAML(Form::yaml),
    BASE64(Form::decoded),
    /** Left as it is, for the flag to read. */
    FILE(setting -> setting);

    private static final Pattern GATE = Pattern.compile("(?i)\\w+ *= *(true|false)");

    @SuppressWarnings("ImmutableEnumChecker") // The readers hold no state.
    private final Function<Setting, Object> reader;

    Form(Function<Setting, Object> reader) {
        this.reader = reader;
    }

    static Object read(Row row, Setting setting) {
        if (row.keys().get("shape") instanceof Map<?, ?> shape) {
            return shaped(shape, setting);
        }
        if (!row.has("values")) {
            return of(row).reader.apply(setting);
        }
        List<String> values = row.texts("values");
        return values.stream()
                .filter(setting.text().strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> setting.invalid((values.size() == 1 ? "" : "one of ") + String.join(", ", values)));
    }

    /** A shape is the name of a form, or a map of shapes. There "*" stands for any key, and "!" ends one that is needed. */
    private static Object shaped(Object shape, Setting setting) {
        if (!(shape instanceof Map<?, ?> parts)) {
            return valueOf(shape.toString().toUpperCase(Locale.ROOT)).reader.apply(setting);
        }
        Map<String, Object> result = new LinkedHashMap<>();
        Object any = parts.get("*");
        if (any != null) {
            setting.entries()
                    .forEach((key, entry) ->
                            result.put(NAME.reader.apply(entry.with(key)).toString(), shaped(any, entry)));
            return result;
        }
        setting.allowOnly(parts.keySet().stream()
                .map(key -> key.toString().replace("!", ""))
                .toArray(String[]::new));
        parts.forEach((key, part) -> {
            String name = key.toString().replace("!", "");
            (name.equals(key) ? setting.find(name) : Optional.of(setting.require(name)))
                    .ifPresent(entry -> result.put(name, shaped(part, entry)));
        });
        return result;
    }

    private static Form of(Row row) {
        if (row.has("form")) {
            return valueOf(row.text("form").toUpperCase(Locale.ROOT));
        }
        Object usual = row.usual();
        if (usual instanceof Boolean || usual instanceof Number) {
            return usual instanceof Boolean ? SWITCH : NUMBER;
        }
        return usual instanceof List<?> ? LIST : usual instanceof Map<?, ?> ? MAP : TEXT;
    }

    private static Object list(Setting setting) {
        return setting.words().stream().map(Setting::plain).toList();
    }

    private static Object texts(Setting setting) {
        Map<String, String> texts = new LinkedHashMap<>();
        setting.entries().forEach((key, entry) -> texts.put(key, entry.text()));
        return texts;
    }

    private static Object gates(Setting setting) {
        Map<String, Boolean> gates = new LinkedHashMap<>();
        if (setting.value() instanceof Value.Mapping) {
            setting.entries().forEach((gate, state) -> gates.put(gate, state.bool()));
            return gates;
        }
        for (Setting item : setting.words()) {
            String[] gate =
                    item.matching(GATE, "a list of Name=true or Name=false").split(" *= *", 2);
            gates.put(gate[0], Boolean.parseBoolean(gate[1]));
        }
        return gates;
    }

    private static Object yaml(Setting setting) {
        if (!(setting.value() instanceof Value.Scalar)) {
            return list(setting);
        }
        try {
            if (new Yaml(new SafeConstructor(new LoaderOptions())).load(setting.lines()) instanceof List<?> list) {
                return list;
            }
        } catch (YAMLException malformed) {
            throw setting.invalid("valid YAML, but "
                    + Objects.toString(malformed.getMessage(), "")
                            .lines()
                            .findFirst()
                            .orElse(""));
        }
        throw setting.invalid("a list");
    }

    private static Object decoded(Setting setting) {
        try {
            return new Secret(new String(
                    Base64.getDecoder().decode(setting.lines().replaceAll("\\s", "")), StandardCharsets.UTF_8));
        } catch (IllegalArgumentException malformed) {
            throw setting.invalid("a file's content in base64");
        }
    }
}
