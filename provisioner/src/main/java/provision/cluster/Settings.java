package provision.cluster;

import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Inventory;
import provision.inventory.Variable;

/** One host's variables. A faulty one is reported and then counts as unset, so that all faults show at once. */
final class Settings {
    private final Inventory.Host host;
    private final Set<Finding> findings;

    /** The findings name a line and no host, so that a set holds a shared variable's fault only once. */
    Settings(Inventory.Host host, Set<Finding> findings) {
        this.host = host;
        this.findings = findings;
    }

    Inventory.Host host() {
        return host;
    }

    /**
     * The variable in any of its spellings, if it is set and has the form that the reader wants.
     *
     * @throws IllegalArgumentException if the {@link VariableTable} neither reads nor judges it, even when it is unset
     */
    <T> Optional<T> get(String name, Function<Setting, T> reader) {
        Variable variable = definition(name);
        if (variable == null) {
            return Optional.empty();
        }
        // A template that comes out empty leaves the variable unset, as an empty value does.
        return attempt(() -> host.scope().evaluate(variable))
                .map(result -> new Setting(variable.name(), result.value(), variable.origin(), result.secret()))
                .filter(setting -> !setting.isEmpty())
                .flatMap(setting -> attempt(() -> reader.apply(setting)));
    }

    /** Reads each part of a variable by itself, so that one faulty part does not hide the next. */
    <P, T> List<T> each(String name, Function<Setting, Collection<P>> parts, Function<P, T> reader) {
        return get(name, parts).stream()
                .flatMap(Collection::stream)
                .flatMap(part -> attempt(() -> reader.apply(part)).stream())
                .toList();
    }

    /** Whether the row's {@code with} holds: a switch that is on, or "variable=value". */
    boolean counts(Row row) {
        String[] condition = row.text("with").split("=", 2);
        return !row.has("with")
                || tolerant()
                        .get(
                                condition[0],
                                setting -> condition.length == 1
                                        ? setting.bool()
                                        : setting.text().strip().equalsIgnoreCase(condition[1]))
                        .orElse(false);
    }

    /** The same, where a variable that cannot be read is nobody's concern. */
    Settings tolerant() {
        return new Settings(host, new HashSet<>());
    }

    /** Whether it is unset, or a template that comes out empty. */
    boolean isBlank(String name) {
        Set<Finding> faults = new HashSet<>();
        return new Settings(host, faults).get(name, setting -> setting).isEmpty() && faults.isEmpty();
    }

    Settings of(Inventory.Host other) {
        return new Settings(other, findings);
    }

    void report(Finding finding) {
        findings.add(finding);
    }

    <T> Optional<T> attempt(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (Failure failure) {
            findings.addAll(failure.findings());
            return Optional.empty();
        }
    }

    @Nullable
    Origin origin(String name) {
        Variable variable = definition(name);
        return variable == null ? null : variable.origin();
    }

    /** Where each of our variables that is set was written, by its current name; "" is the host's own line. */
    Map<String, Origin> origins() {
        Map<String, Origin> origins = new LinkedHashMap<>();
        origins.put("", host.origin());
        for (Row row : VariableTable.ROWS) {
            Origin origin = row.honoured() ? origin(row.name()) : null;
            if (origin != null) {
                origins.put(row.name(), origin);
            }
        }
        return Collections.unmodifiableMap(origins);
    }

    private @Nullable Variable definition(String name) {
        for (String spelling : VariableTable.row(name).spellings()) {
            Variable variable = host.variables().get(spelling);
            if (variable != null && !new Setting(spelling, variable.value(), variable.origin(), false).isEmpty()) {
                return variable;
            }
        }
        return null;
    }
}
