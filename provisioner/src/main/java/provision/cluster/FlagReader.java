package provision.cluster;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.diagnostic.SecretText;
import provision.inventory.Scope;
import provision.inventory.Value;

/** Reads the extra flags of each component, under our names and Kubespray's. */
final class FlagReader {
    private static final Pattern NAME = Pattern.compile("-{0,2}[A-Za-z0-9][\\w.-]*");

    private static final int LARGEST_FILE = 1 << 20;

    private FlagReader() {}

    /** A flag takes its value from our variable for flags, else from Kubespray's, else from a variable of its own. */
    static Map<Component, List<Flag>> read(Settings settings, Effects effects) {
        Map<Component, List<Flag>> all = new TreeMap<>();
        for (Component component : Component.values()) {
            List<Flag> ours = flags(settings, component, component.variable());
            Stream<Flag> theirs = VariableTable.row(component.variable()).texts("overrides").stream()
                    .flatMap(other -> flags(settings, component, other).stream())
                    .map(flag -> component == Component.ETCD ? fromEnvironment(flag) : flag)
                    .filter(flag -> ours.stream().noneMatch(own -> own.name().equals(flag.name())));
            List<Flag> flags =
                    new ArrayList<>(Stream.concat(theirs, ours.stream()).toList());
            effects.flags(component).forEach(derived -> join(flags, derived, settings));
            if (!flags.isEmpty()) {
                all.put(component, List.copyOf(flags));
            }
        }
        return Collections.unmodifiableMap(all);
    }

    private static void join(List<Flag> flags, Effects.Derived derived, Settings settings) {
        Flag flag = derived.flag();
        Flag given = flags.stream()
                .filter(other -> other.name().replace('_', '-').equals(flag.name()))
                .findFirst()
                .orElse(null);
        if (given == null) {
            flags.add(flag);
        } else if (flag.name().matches("feature-gates|(enable|disable)-admission-plugins|runtime-config")) {
            Map<String, String> items = new LinkedHashMap<>();
            Stream.of((flag.value() + "," + Objects.toString(given.value(), "")).split(","))
                    .forEach(item -> items.put(item.split("=", 2)[0], item));
            flags.set(
                    flags.indexOf(given),
                    new Flag(
                            flag.name(),
                            String.join(",", items.values()),
                            given.origin(),
                            given.concealed() || flag.concealed()));
        } else if (derived.chosen() && (flag.content() != null || !Objects.equals(flag.value(), given.value()))) {
            settings.report(Finding.warning(
                            "variable-conflict",
                            Objects.requireNonNull(flag.origin()).variable() + " has no effect, since --" + flag.name()
                                    + " is given as a flag")
                    .seen("the flag is from " + given.origin())
                    .from(flag.origin())
                    .fix("remove one of the two"));
        }
    }

    static Flag of(Settings settings, Component component, String name, Setting value) {
        return delivers(name, value) ? delivered(settings, component, name, value) : keyed(name, value);
    }

    /** A flag that names a file which we deliver. */
    static Flag holding(Component component, String name, String content, @Nullable Origin origin, boolean secret) {
        return new Flag(
                name,
                FileFlags.FOLDER + "/" + component.binary() + "/" + name.replace('_', '-'),
                origin,
                secret || SecretText.holds(content) || name.matches(".*(token|key|encryption).*"),
                new Secret(content));
    }

    private static List<Flag> flags(Settings settings, Component component, String variable) {
        if (settings.get(variable, setting -> setting.value() instanceof Value.Mapping)
                .orElse(false)) {
            return settings.each(
                    variable,
                    map -> map.entries().entrySet(),
                    entry -> of(settings, component, entry.getKey(), entry.getValue()));
        }
        return settings.each(variable, FlagReader::arguments, FlagReader::argument);
    }

    private static Collection<Setting> arguments(Setting setting) {
        return setting.value() instanceof Value.Scalar
                ? ShellSplit.split(setting).stream().map(setting::with).toList()
                : setting.items();
    }

    private static Flag argument(Setting item) {
        String text = item.value() instanceof Value.Scalar ? item.text().stripLeading() : "";
        int equals = text.indexOf('=');
        String name = equals < 0 ? text.strip() : text.substring(0, equals);
        if (!NAME.matcher(name).matches() || (equals < 0 && !name.startsWith("-"))) {
            throw item.invalid("flags written as --name=value or --name, quoted if they contain \": \"");
        }
        return new Flag(
                withoutDashes(name), equals < 0 ? null : text.substring(equals + 1), item.origin(), item.concealed());
    }

    private static Flag keyed(String name, Setting value) {
        if (!NAME.matcher(name).matches()) {
            throw value.invalid("a flag's name, followed by a colon, a space and its value");
        }
        return new Flag(
                withoutDashes(name), value.value().isNull() ? null : joined(value), value.origin(), value.concealed());
    }

    /** To any other flag a map is a list of pairs, and only a node's label can be called "file". */
    private static boolean delivers(String name, Setting value) {
        return NAME.matcher(name).matches()
                && value.value() instanceof Value.Mapping
                && (FileFlags.isInput(withoutDashes(name))
                        || (value.entries().containsKey("file") && !name.matches("-*node.labels")));
    }

    private static Flag delivered(Settings settings, Component component, String given, Setting value) {
        String name = withoutDashes(given);
        if (!FileFlags.isInput(name) || name.matches("tls.sni.cert.key")) {
            throw value.invalid(
                    "a plain value, since --" + name + " does not name one file that " + component.binary() + " reads");
        }
        value.allowOnly("file");
        Scope.Rendered content = content(settings, value.require("file"), "--" + name);
        return holding(component, name, content.text(), value.origin(), content.secret());
    }

    /** The text of a file on this machine that the inventory names. */
    static Scope.Rendered content(Settings settings, Setting file, String purpose) {
        Path source = file.localPath();
        Scope.Rendered content;
        try {
            content = settings.host().scope().file(source);
        } catch (Failure failure) {
            throw new Failure(failure.findings().stream()
                    .map(finding -> finding.id().equals("file-unreadable")
                            ? finding.from(file.origin())
                                    .fix(
                                            "name a file that you may read; a relative path starts at the folder of the file that names it")
                            : finding)
                    .toList());
        }
        if (content.text().isBlank()
                || content.text().getBytes(StandardCharsets.UTF_8).length >= LARGEST_FILE
                || content.text().indexOf(0) >= 0) {
            throw new Failure(Finding.error(
                            "variable-invalid",
                            "the file for " + purpose + " must be text, not empty, and smaller than 1 MiB")
                    .seen(source + (content.text().isBlank() ? " is empty" : " is binary, or too large"))
                    .from(file.origin())
                    .fix("name another file, or correct this one"));
        }
        return new Scope.Rendered(content.text().replace("\r\n", "\n"), content.secret());
    }

    private static String joined(Setting value) {
        if (value.value() instanceof Value.Mapping) {
            return value.entries().entrySet().stream()
                    .map(entry -> value.with(entry.getKey()).text() + "=" + text(entry.getValue()))
                    .collect(Collectors.joining(","));
        }
        return value.items().stream().map(FlagReader::text).collect(Collectors.joining(","));
    }

    /** Go takes True but not YAML's unquoted yes. On and off stay, since some flags take them as words. */
    private static String text(Setting value) {
        if (value.value() instanceof Value.Scalar scalar
                && scalar.type() == Value.Type.BOOLEAN
                && scalar.text().matches("(?i)yes|no")) {
            return String.valueOf(value.bool());
        }
        return value.text();
    }

    /** Kubespray configures etcd through its environment, where ETCD_SNAPSHOT_COUNT means --snapshot-count. */
    private static Flag fromEnvironment(Flag flag) {
        if (!flag.name().startsWith("ETCD_")) {
            return flag;
        }
        String name =
                flag.name().substring("ETCD_".length()).toLowerCase(Locale.ROOT).replace('_', '-');
        return new Flag(name, flag.value(), flag.origin(), flag.concealed());
    }

    private static String withoutDashes(String name) {
        return name.replaceFirst("^-+", "");
    }
}
