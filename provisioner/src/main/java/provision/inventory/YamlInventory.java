package provision.inventory;

import java.util.List;
import java.util.Map;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;

/** Reads the groups, hosts and variables of Ansible's YAML format into a tree. */
final class YamlInventory {
    private static final List<String> SECTIONS = List.of("hosts", "children", "vars");

    private final GroupTree tree;
    private final Problems problems;

    YamlInventory(GroupTree tree, Problems problems) {
        this.tree = tree;
        this.problems = problems;
    }

    void read(Value document) {
        if (!(document instanceof Value.Mapping groups)) {
            problems.add(notAnInventory(document.origin(), "it holds " + document.kind() + ", not a map of groups"));
        } else if (groups.get("apiVersion") instanceof Value.Scalar version && !version.isNull()) {
            problems.add(notAnInventory(
                    version.origin(),
                    "it has an apiVersion, as k0sctl, KubeKey and Kubernetes files do: " + version.text()));
        } else if (groups.get("plugin") instanceof Value.Scalar plugin && !plugin.isNull()) {
            problems.add(Finding.error("inventory-format", "inventory plugins are not supported")
                    .seen("plugin: " + plugin.text())
                    .from(plugin.origin())
                    .fix("save its hosts with: ansible-inventory -i FILE --list --yaml > hosts.yaml"));
        } else if (groups.get("_meta") instanceof Value.Mapping meta && meta.get("hostvars") != null) {
            problems.add(Finding.error("inventory-format", "the file is a listing, not an inventory")
                    .seen("it has _meta.hostvars, as the output of --list and of inventory scripts does")
                    .from(groups.originOf("_meta"))
                    .fix("save it again with: ansible-inventory -i SOURCE --list --yaml > hosts.yaml"));
        } else {
            groups.entries().forEach((name, body) -> group(name, groups.originOf(name), body));
        }
    }

    private static Finding notAnInventory(Origin origin, String reason) {
        return Finding.error("inventory-format", "the file is not an Ansible inventory")
                .seen(reason)
                .from(origin)
                .fix("list the hosts in groups, as in: kube_control_plane: {hosts: {node1: }}");
    }

    private void group(String name, Origin origin, Value body) {
        GroupTree.Member group = tree.group(name, origin);
        Value.Mapping sections = map(
                body,
                origin,
                "the group " + shown(name),
                "put hosts below hosts: and variables below vars:, inside a group");
        sections.entries().forEach((section, content) -> {
            Origin place = sections.originOf(section);
            switch (section) {
                case "vars" -> group.variables().putAll(variables(content, place, "vars of " + name));
                case "hosts" -> {
                    Value.Mapping hosts = names(content, place, "hosts of " + name);
                    hosts.entries()
                            .forEach((entry, variables) ->
                                    problems.attempt(() -> hosts(name, entry, hosts.originOf(entry), variables)));
                }
                case "children" -> {
                    Value.Mapping children = names(content, place, "children of " + name);
                    children.entries().forEach((child, inner) -> {
                        Origin listed = children.originOf(child);
                        tree.child(name, child, listed);
                        group(child, listed, inner);
                    });
                }
                default -> problems.add(unexpected(name, section, place));
            }
        });
    }

    /** Ansible skips such a key with a warning, which silently leaves hosts or settings out. */
    private static Finding unexpected(String group, String key, Origin origin) {
        String fix = SECTIONS.contains(group)
                ? "indent " + group + ": so that it is directly inside a group, such as all:"
                : "move it below hosts: if it is a host, vars: if a variable, or children: if a group";
        return Finding.error("inventory-structure", "the group " + group + " has the unknown key " + shown(key))
                .seen("a group takes only hosts, children and vars")
                .from(origin)
                .fix(Spelling.nearest(key, SECTIONS)
                        .map(meant -> "rename it to " + meant)
                        .orElse(fix));
    }

    private void hosts(String group, String entry, Origin origin, Value body) {
        HostRange range = HostRange.parse(entry, origin);
        tree.hosts(group, range, variables(body, origin, "the host " + entry), origin);
    }

    private Map<String, Variable> variables(Value value, Origin origin, String what) {
        return Variable.in(
                map(value, origin, what, "write each variable as \"name: value\", with a space after the colon"));
    }

    /** Ansible takes a lone name in place of a map of names. */
    private Value.Mapping names(Value value, Origin origin, String what) {
        if (value instanceof Value.Scalar name && !name.isNull() && !name.text().contains(" ")) {
            Value nothing = new Value.Scalar("", Value.Type.NULL, name.origin());
            return new Value.Mapping(Map.of(name.text(), nothing), Map.of(), name.origin());
        }
        return map(value, origin, what, "write each name on its own line as \"name:\", with a colon and no dash");
    }

    private Value.Mapping map(Value value, Origin origin, String what, String fix) {
        if (value instanceof Value.Mapping map) {
            return map;
        }
        if (!value.isNull()
                && !(value instanceof Value.Sequence list && list.items().isEmpty())) {
            problems.add(Finding.error("inventory-structure", what + " must be a map")
                    .seen(value.kind())
                    .from(origin)
                    .fix(fix));
        }
        return new Value.Mapping(Map.of(), Map.of(), origin);
    }

    /** A key that lacks its separator runs on into the value, which may be a password. */
    static String shown(String key) {
        return key.replaceFirst("(?s)[\\s:=].*", "...");
    }
}
