package provision.inventory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Spelling;

/** An inventory in the shapes that {@code ansible-inventory} prints, with secrets masked and no template evaluated. */
public final class Listing {
    private static final int MAX_GRAPH_LINES = 2_000_000;
    private static final int MAX_LISTED = 256 << 20;

    private final Map<String, Map<String, Variable>> variables;
    private final Map<String, List<String>> hosts = new HashMap<>();
    private final Map<String, List<String>> children = new HashMap<>();
    private final Masking masking;

    /** Only the hosts that have an entry in {@code variables} are shown. */
    Listing(GroupTree tree, Map<String, Map<String, Variable>> variables, Masking masking) {
        this.masking = masking;
        this.variables = variables;
        Set<String> top = new LinkedHashSet<>(List.of(GroupTree.UNGROUPED));
        top.addAll(tree.listedChildren(GroupTree.ALL));
        tree.groups().forEach((name, group) -> {
            hosts.put(name, shown(tree.listedHosts(name).stream()));
            children.put(name, tree.listedChildren(name));
            if (group.parents().isEmpty() && !name.equals(GroupTree.ALL)) {
                top.add(name);
            }
        });
        children.put(GroupTree.ALL, List.copyOf(top));
        hosts.remove(GroupTree.ALL);
        Set<String> loose = new LinkedHashSet<>(tree.listedHosts(GroupTree.UNGROUPED));
        loose.addAll(tree.hosts().keySet());
        tree.hosts().forEach((name, host) -> {
            if (!tree.groupsOf(host).contains(GroupTree.UNGROUPED)) {
                loose.remove(name);
            }
        });
        hosts.put(GroupTree.UNGROUPED, shown(loose.stream()));
    }

    /** Every group with its hosts and children, and each host's variables below {@code _meta}. */
    public Map<String, Object> list() {
        Map<String, Object> groups = new TreeMap<>();
        for (String name : groupNames()) {
            Map<String, List<String>> group = new TreeMap<>(Map.of(
                    "hosts", hosts.getOrDefault(name, List.of()), "children", children.getOrDefault(name, List.of())));
            group.values().removeIf(List::isEmpty);
            if (!group.isEmpty()) {
                groups.put(name, group);
            }
        }
        requireListable();
        Map<String, Object> hostVariables = new TreeMap<>();
        variables.forEach((name, own) -> {
            if (!own.isEmpty()) {
                hostVariables.put(name, masking.of(own));
            }
        });
        groups.put("_meta", Map.of("hostvars", hostVariables));
        return groups;
    }

    public Map<String, @Nullable Object> host(String name) {
        Map<String, Variable> own = variables.get(name);
        if (own == null) {
            throw unknown("host", name, variables.keySet());
        }
        return masking.of(own);
    }

    public List<String> graph(String group) {
        if (!groupNames().contains(group)) {
            throw unknown("group", group, groupNames());
        }
        List<String> lines = new ArrayList<>();
        draw(group, "", lines);
        return lines;
    }

    /** A value that all hosts share is printed once for each. */
    private void requireListable() {
        IdentityHashMap<Variable, Long> sizes = new IdentityHashMap<>();
        long size = variables.values().stream()
                .flatMap(own -> own.values().stream())
                .mapToLong(variable -> sizes.computeIfAbsent(variable, each -> TemplateBudget.size(each.value())))
                .sum();
        if (size > MAX_LISTED || sizes.values().stream().anyMatch(one -> one > TemplateBudget.MAX_SIZE)) {
            throw new Failure(Finding.error("file-too-large", "the variables are too large to list")
                    .seen("more than " + (TemplateBudget.MAX_SIZE >> 20) + " MiB in one, or " + (MAX_LISTED >> 20)
                            + " MiB over all hosts")
                    .fix("choose fewer hosts with --limit, or one with --host"));
        }
    }

    private void draw(String group, String indent, List<String> lines) {
        // A group is drawn once below each parent, so a few shared children can multiply without end.
        if (lines.size() > MAX_GRAPH_LINES) {
            throw new Failure(Finding.error("file-too-large", "the graph has more than " + MAX_GRAPH_LINES + " lines")
                    .fix("name one group after --graph, or use --list"));
        }
        lines.add((indent.isEmpty() ? "" : indent + "--") + "@" + group + ":");
        children.getOrDefault(group, List.of()).forEach(child -> draw(child, indent + "  |", lines));
        hosts.getOrDefault(group, List.of()).forEach(host -> lines.add(indent + "  |--" + host));
    }

    private Set<String> groupNames() {
        Set<String> names = new TreeSet<>(children.keySet());
        names.add(GroupTree.UNGROUPED);
        return names;
    }

    private List<String> shown(Stream<String> names) {
        return names.filter(variables::containsKey).toList();
    }

    private static Failure unknown(String what, String name, Set<String> known) {
        return new Failure(Finding.error("usage", "the inventory has no " + what + " " + name)
                .seen("it has " + known.stream().limit(20).collect(Collectors.joining(", "))
                        + (known.size() > 20 ? " and more" : known.isEmpty() ? "none" : ""))
                .fix(Spelling.nearest(name, known)
                        .map(meant -> "did you mean " + meant + "?")
                        .orElse("give the name of one " + what)));
    }
}
