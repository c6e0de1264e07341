package provision.cluster;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.kube.Documents;

/** The flags and configuration keys that one host gets from the rows with {@code sets}, and from {@link Admission}. */
final class Effects {
    static final String KUBELET = "kubelet_config";
    static final String CONTAINERD = "containerd_config";

    private static final List<Row> ROWS =
            VariableTable.ROWS.stream().filter(row -> row.has("sets")).toList();
    private static final Pattern REFERENCE = Pattern.compile("(.*)\\$(\\w+)");

    private final Settings settings;
    private final Map<Component, Map<String, Derived>> flags = new EnumMap<>(Component.class);
    private final Map<String, Origin> origins = new LinkedHashMap<>();
    private Map<String, Object> configurations = Map.of();

    /** The variables that went into the value at hand, and that are not at their defaults. */
    private final List<Setting> sources = new ArrayList<>();

    /** @param chosen whether the inventory has chosen the value, and has not merely kept a default */
    record Derived(Flag flag, boolean chosen) {}

    Effects(Settings settings) {
        this.settings = settings;
        for (Row row : ROWS) {
            settings.get(row.name(), setting -> setting)
                    .ifPresent(setting -> settings.attempt(() -> apply(row, setting)));
        }
        Admission.read(settings)
                .ifPresent(flag -> flags.computeIfAbsent(Component.APISERVER, key -> new LinkedHashMap<>())
                        .put(flag.name(), new Derived(flag, true)));
    }

    Collection<Derived> flags(Component component) {
        return flags.getOrDefault(component, Map.of()).values();
    }

    /** What the rows put below {@link #KUBELET} or {@link #CONTAINERD}. */
    Map<?, ?> configuration(String name) {
        return configurations.get(name) instanceof Map<?, ?> keys ? keys : Map.of();
    }

    /** Of the top-level keys, by names such as {@code kubelet_config.maxPods}. */
    Map<String, Origin> origins() {
        return origins;
    }

    private boolean apply(Row row, Setting setting) {
        Object own = Form.read(row, setting);
        Object sets = row.keys().get("sets");
        boolean idle = Row.spelt(own).isEmpty()
                || row.texts("harmless").contains(Row.spelt(own))
                || (sets instanceof Map<?, ?> && own.equals(false))
                || (row.has("when") && !isOn(row.text("when")))
                || (row.has("unless") && isOn(row.text("unless")));
        if (idle) {
            return false;
        }
        for (String needed : row.texts("needs")) {
            if (settings.origin(needed) == null) {
                throw new Failure(Finding.error("variable-invalid", row.name() + " needs " + needed)
                        .seen(needed + " is not set")
                        .from(setting.origin())
                        .fix("set " + needed + ", or turn " + row.name() + " off"));
            }
        }
        if (sets instanceof Map<?, ?> targets) {
            targets.forEach((target, template) -> put(target.toString(), template, setting));
        } else {
            row.texts("sets").forEach(target -> put(target, "$" + row.name(), setting));
        }
        return true;
    }

    private boolean isOn(String name) {
        return variable(name).filter(value -> !value.equals(false)).isPresent();
    }

    private void put(String target, Object template, Setting cause) {
        sources.clear();
        Object value = resolve(template).orElse(null);
        if (value == null) {
            return;
        }
        Origin origin = (sources.size() == 1 ? sources.get(0) : cause).origin();
        List<String> words = List.of(target.replaceFirst("^cri", CONTAINERD + " plugins " + RuntimeReader.CRI)
                .split(" ", -1));
        String last = words.get(words.size() - 1);
        if (!last.startsWith("--")) {
            configurations =
                    placed(configurations, words, value, !(template instanceof String text && text.endsWith("_args")));
            origins.put(words.get(0) + "." + words.get(1), origin);
            return;
        }
        for (Component component : Component.values()) {
            if (words.contains(component.binary())) {
                Flag flag = flag(component, last.substring(2), value, origin);
                flags.computeIfAbsent(component, key -> new LinkedHashMap<>())
                        .put(flag.name(), new Derived(flag, !sources.isEmpty()));
            }
        }
    }

    private Flag flag(Component component, String name, Object value, Origin origin) {
        boolean concealed = sources.stream().anyMatch(Setting::concealed);
        if (value instanceof Setting file) {
            return FlagReader.of(settings, component, name, file);
        }
        if (value instanceof Secret content) {
            return FlagReader.holding(component, name, content.reveal(), origin, concealed);
        }
        return FileFlags.isInput(name)
                ? FlagReader.holding(component, name, Documents.yaml(value), origin, concealed)
                : new Flag(name, Row.spelt(value), origin, concealed);
    }

    /** A variable of further keys adds to what is there; any other replaces it. */
    private static Map<String, Object> placed(Map<?, ?> tree, List<String> path, Object value, boolean replacing) {
        Map<String, Object> result = Documents.merge(tree, Map.of());
        Map<?, ?> below = tree.get(path.get(0)) instanceof Map<?, ?> held ? held : Map.of();
        if (path.size() > 1) {
            result.put(path.get(0), placed(below, path.subList(1, path.size()), value, replacing));
        } else {
            result.put(
                    path.get(0), !replacing && value instanceof Map<?, ?> more ? Documents.merge(below, more) : value);
        }
        return result;
    }

    private Optional<Object> resolve(Object template) {
        if (template instanceof Map<?, ?> map) {
            Map<String, Object> result = new LinkedHashMap<>();
            map.forEach((key, part) -> resolve(part)
                    .ifPresent(value -> result.putAll(
                            Documents.merge(result, key.equals("...") ? (Map<?, ?>) value : Map.of(key, value)))));
            return Optional.of(result);
        }
        if (template instanceof List<?> list) {
            return Optional.of(
                    list.stream().flatMap(item -> resolve(item).stream()).toList());
        }
        Matcher reference = REFERENCE.matcher(template.toString());
        return !reference.matches()
                ? Optional.of(template)
                : variable(reference.group(2))
                        .map(value -> reference.group(1).isEmpty() ? value : reference.group(1) + value);
    }

    private Optional<Object> variable(String name) {
        Row row = VariableTable.row(name);
        return settings.get(name, setting -> {
                    Object value = Form.read(row, setting);
                    if (row.usual() == null || !Row.spelt(value).equals(Row.spelt(row.usual()))) {
                        sources.add(setting);
                    }
                    return value;
                })
                .or(() -> Optional.ofNullable(row.usual()))
                .filter(value -> !Row.spelt(value).isEmpty());
    }
}
