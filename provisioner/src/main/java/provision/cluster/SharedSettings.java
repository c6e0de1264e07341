package provision.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.KnownGroups;

/** The variables that have one value for the whole cluster, wherever they are set. */
final class SharedSettings {
    private final List<Settings> nodes;
    private final Set<Finding> findings;
    private final Map<String, Origin> origins = new LinkedHashMap<>();

    SharedSettings(List<Settings> nodes, Set<Finding> findings) {
        this.nodes = nodes;
        this.findings = findings;
    }

    /** Values are compared once they are read, so v1.34.3 and 1.34.3 agree. */
    <T> Optional<T> get(String name, Function<Setting, T> reader) {
        Map<T, Settings> values = new LinkedHashMap<>();
        List<String> unset = new ArrayList<>();
        for (Settings node : nodes) {
            node.get(name, reader).ifPresent(value -> values.putIfAbsent(value, node));
            Origin origin = node.origin(name);
            if (origin != null) {
                origins.putIfAbsent(name, origin);
            } else if (node.host().groups().contains(KnownGroups.CLUSTER)) {
                unset.add(node.host().name());
            }
        }
        String seen = values.entrySet().stream()
                .limit(5)
                .map(entry -> entry.getValue().host().name() + " has " + entry.getKey() + " from "
                        + entry.getValue().origin(name))
                .collect(Collectors.joining("\n"));
        String fix = "set it once, under all: vars: or in group_vars/all";
        if (values.size() > 1) {
            findings.add(Finding.error("variable-conflict", name + " differs between hosts, but a cluster has only one")
                    .seen(seen)
                    .from(List.copyOf(values.values()).get(1).origin(name))
                    .fix(fix));
        } else if (!values.isEmpty()
                && !unset.isEmpty()
                && !VariableTable.row(name).has("one_role")) {
            findings.add(Finding.warning("variable-conflict", name + " is set for some hosts only, but applies to all")
                    .seen(seen + "\n" + unset.get(0) + " has none")
                    .from(origins.get(name))
                    .fix(fix));
        }
        return values.keySet().stream().findFirst();
    }

    /** Whether the row's {@code with} holds. */
    boolean counts(Row row) {
        return nodes.stream().anyMatch(node -> node.counts(row)) || !row.has("with");
    }

    /** Of every variable that some host has. */
    Stream<String> names() {
        return nodes.stream()
                .flatMap(node -> node.host().variables().keySet().stream())
                .distinct();
    }

    void require(String name, String cause) {
        if (holder(name).isEmpty()) {
            findings.add(Finding.error("variable-invalid", cause + " needs " + name)
                    .seen(name + " is not set")
                    .from(holder(cause).map(node -> node.origin(cause)).orElse(null))
                    .fix("set " + name + ", or turn " + cause + " off"));
        }
    }

    /** Notes that a variable which is unset has taken its value from another. */
    void standsFor(String source, String name) {
        Optional.ofNullable(origins.get(source)).ifPresent(origin -> origins.put(name, origin));
    }

    /** The variables of one of the hosts, for what must be read from its text. */
    Optional<Settings> holder(String name) {
        return nodes.stream().filter(node -> node.origin(name) != null).findFirst();
    }

    /** Where each variable that has been asked for, and is set, was written. */
    Map<String, Origin> origins() {
        return Collections.unmodifiableMap(origins);
    }
}
