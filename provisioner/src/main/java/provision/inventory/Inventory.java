package provision.inventory;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import provision.diagnostic.Origin;

/** Hosts, groups and variables as Ansible reads them. */
public final class Inventory {
    private final List<Host> hosts;
    private final GroupTree tree;
    private final Origin origin;

    /**
     * One host with all that applies to it.
     *
     * @param origin the line that first names it
     * @param groups direct, inherited and {@linkplain KnownGroups implied} ones
     * @param variables the definition of each that wins by Ansible's precedence
     * @param scope evaluates them
     */
    public record Host(String name, Origin origin, Set<String> groups, Map<String, Variable> variables, Scope scope) {}

    private Inventory(List<Host> hosts, GroupTree tree, Origin origin) {
        this.hosts = List.copyOf(hosts);
        this.tree = tree;
        this.origin = origin;
    }

    /**
     * Reads the files or folders of {@code -i}, the variable folders beside them, and the arguments of {@code -e}.
     *
     * @throws Failure with every error found
     */
    public static Inventory read(List<Path> sources, List<String> extraVars) {
        return read(sources, extraVars, Vault.locked());
    }

    /** As {@link #read(List, List)}, with the means to decrypt. */
    public static Inventory read(List<Path> sources, List<String> extraVars, Vault vault) {
        Problems problems = new Problems();
        GroupTree tree = new GroupTree();
        for (Path source : sources) {
            problems.attempt(() -> SourceFiles.inventories(source)
                    .forEach(file -> problems.attempt(() -> SourceFiles.readInventory(file, tree, problems, vault))));
        }
        problems.attempt(tree::complete);
        Map<String, Set<String>> memberships = new HashMap<>();
        tree.hosts().forEach((name, host) -> memberships.put(name, tree.groupsOf(host)));
        KnownGroups.imply(memberships.values());

        VariableFolder groupVars = new VariableFolder(sources, "group_vars", problems, vault);
        VariableFolder hostVars = new VariableFolder(sources, "host_vars", problems, vault);
        Map<String, Variable> extra = new LinkedHashMap<>();
        extraVars.forEach(argument -> problems.attempt(() -> extra.putAll(ExtraVariables.read(argument, vault))));

        MagicVariables magic = new MagicVariables(tree);
        Evaluator evaluator = new Evaluator(vault, magic);
        List<Host> hosts = new ArrayList<>();
        tree.hosts().forEach((name, host) -> {
            Set<String> groups = memberships.getOrDefault(name, Set.of());
            List<String> weakestFirst =
                    groups.stream().sorted(tree.precedence()).toList();
            Map<String, Variable> variables = new LinkedHashMap<>();
            weakestFirst.forEach(group -> variables.putAll(tree.variablesOf(group)));
            weakestFirst.forEach(group -> variables.putAll(groupVars.of(group)));
            variables.putAll(host.variables());
            variables.putAll(hostVars.of(name));
            variables.putAll(extra);
            hosts.add(new Host(
                    name,
                    host.origin(),
                    Set.copyOf(groups),
                    Collections.unmodifiableMap(variables),
                    new Scope(name, evaluator)));
        });
        hosts.forEach(magic::add);
        problems.throwIfAny();
        return new Inventory(
                hosts,
                tree,
                new Origin(sources.isEmpty() ? "-i" : sources.get(0).toString(), 0, ""));
    }

    /** In the order in which the sources first name them. */
    public List<Host> hosts() {
        return hosts;
    }

    /** The groups that are written down, with the line that first names each. */
    public Map<String, Origin> groups() {
        Map<String, Origin> groups = new LinkedHashMap<>();
        tree.groups().forEach((name, group) -> groups.put(name, group.origin()));
        return groups;
    }

    /** The first source, for a finding about something that is missing from all of them. */
    public Origin origin() {
        return origin;
    }

    /**
     * The names of the hosts that a {@code --limit} pattern selects, in inventory order.
     *
     * @throws Failure if it selects none, or names something that does not exist
     */
    public Set<String> select(String limitPattern) {
        return new HostPattern(hosts, tree).select(limitPattern);
    }
}
