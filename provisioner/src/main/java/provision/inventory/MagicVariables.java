package provision.inventory;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The variables that Ansible derives from the inventory itself. */
final class MagicVariables {
    private final Map<String, Inventory.Host> hosts = new LinkedHashMap<>();
    private final Map<String, List<String>> groups = new LinkedHashMap<>();
    private final GroupTree tree;

    MagicVariables(GroupTree tree) {
        this.tree = tree;
    }

    void add(Inventory.Host host) {
        hosts.put(host.name(), host);
    }

    boolean has(String host) {
        return hosts.containsKey(host);
    }

    Map<String, Variable> variables(String host) {
        return host(host).variables();
    }

    Object get(String name, String variable) {
        Inventory.Host host = host(name);
        Path file = Path.of(host.origin().file()).toAbsolutePath().normalize();
        return switch (variable) {
            case "inventory_hostname", "ansible_host" -> name;
            case "inventory_hostname_short" -> name.matches("[\\d.]+") ? name : name.replaceFirst("\\..*", "");
            case "inventory_file" -> file.toString();
            case "inventory_dir" -> String.valueOf(file.getParent());
            case "group_names" ->
                host.groups().stream()
                        .filter(group -> !group.equals(GroupTree.ALL))
                        .sorted()
                        .toList();
            case "groups" -> groups();
            default -> Undefined.variable(variable);
        };
    }

    private Inventory.Host host(String name) {
        return Objects.requireNonNull(hosts.get(name));
    }

    /** Each in the order in which it lists its hosts, since templates pick the first. */
    private Map<String, List<String>> groups() {
        if (groups.isEmpty()) {
            Map<String, Set<String>> members = new LinkedHashMap<>();
            members.put(GroupTree.ALL, new LinkedHashSet<>());
            members.put("ungrouped", new LinkedHashSet<>());
            tree.groups().keySet().forEach(group -> members.put(group, new LinkedHashSet<>(tree.hostsOf(group))));
            hosts.forEach((name, host) -> host.groups().stream()
                    .sorted()
                    .forEach(group -> members.computeIfAbsent(group, unused -> new LinkedHashSet<>())
                            .add(name)));
            members.forEach((group, names) -> groups.put(group, List.copyOf(names)));
        }
        return Collections.unmodifiableMap(groups);
    }
}
