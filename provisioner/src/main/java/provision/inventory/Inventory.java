package provision.inventory;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Hosts, groups and variables as Ansible reads them. */
public final class Inventory {
    private final List<Host> hosts;
    private final Precedence precedence;
    private final GroupTree tree;
    private final Vault vault;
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

    private Inventory(List<Host> hosts, Precedence precedence, Vault vault, Origin origin) {
        this.hosts = List.copyOf(hosts);
        this.precedence = precedence;
        this.tree = precedence.tree();
        this.vault = vault;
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
        return read(sources, extraVars, vault, Path.of(""), Path.of(""));
    }

    /**
     * As {@link #read(List, List, Vault)}.
     *
     * @param current the folder whose group_vars and host_vars win over those beside the sources
     */
    public static Inventory read(
            List<Path> sources, List<String> extraVars, Vault vault, Path current, Path playbookFolder) {
        Problems problems = new Problems();
        GroupTree tree = new GroupTree();
        for (Path source : sources) {
            if (SourceFiles.isHostList(source)) {
                new IniInventory("-i", tree, problems).read(source.toString().replace(',', '\n'));
                continue;
            }
            problems.attempt(() -> SourceFiles.inventories(source)
                    .forEach(file -> problems.attempt(() -> SourceFiles.readInventory(file, tree, problems, vault))));
        }
        tree.complete(problems);
        Origin first = new Origin(sources.isEmpty() ? "-i" : sources.get(0).toString(), 0, "");
        if (problems.isEmpty() && tree.groups().isEmpty() && tree.hosts().isEmpty()) {
            problems.add(Finding.error("inventory-format", "this is not an Ansible inventory: it is empty")
                    .seen("no host and no group")
                    .from(first)
                    .fix("name the file that lists your hosts, or the folder that holds it"));
        }
        if (problems.isFull()) {
            problems.throwIfAny();
        }
        Budget budget = new Budget();
        Map<String, Set<String>> memberships = new HashMap<>();
        tree.hosts().forEach((name, host) -> memberships.put(name, budget.spend(tree.groupsOf(host), host)));
        if (sources.stream().allMatch(SourceFiles::isHostList)) {
            KnownGroups.cast(tree.hosts().keySet().stream()
                    .map(name -> memberships.getOrDefault(name, new HashSet<>()))
                    .toList());
        }
        KnownGroups.imply(memberships.values());
        List<Path> bases = Stream.concat(
                        sources.stream().map(source -> Files.isDirectory(source) ? source : source.resolveSibling("")),
                        Stream.of(current))
                .toList();

        VariableFolder groupVars = new VariableFolder(bases, "group_vars", problems, vault);
        VariableFolder hostVars = new VariableFolder(bases, "host_vars", problems, vault);
        Map<String, Variable> extra = new LinkedHashMap<>();
        extraVars.forEach(argument -> problems.attempt(() -> extra.putAll(ExtraVariables.read(argument, vault))));

        MagicVariables magic = new MagicVariables(tree, playbookFolder);
        Evaluator evaluator = new Evaluator(vault, magic);
        Precedence precedence = new Precedence(tree, groupVars, hostVars, extra);
        List<Host> hosts = new ArrayList<>();
        tree.hosts().forEach((name, host) -> {
            Set<String> groups = memberships.getOrDefault(name, Set.of());
            Map<String, Variable> variables = precedence.variables(name, host, groups);
            budget.spend(variables.keySet(), host);
            hosts.add(new Host(
                    name,
                    host.origin(),
                    Set.copyOf(groups),
                    Collections.unmodifiableMap(variables),
                    new Scope(name, evaluator)));
        });
        hosts.forEach(magic::add);
        problems.throwIfAny();
        return new Inventory(hosts, precedence, vault, first);
    }

    /**
     * What {@code ansible-inventory} would show of the hosts that the pattern selects.
     *
     * @param implied whether the variables of {@linkplain KnownGroups implied} groups count, as they do in a run
     */
    public Listing listing(@Nullable String limitPattern, boolean implied) {
        Set<String> selected = limitPattern == null ? tree.hosts().keySet() : select(limitPattern);
        Map<String, Map<String, Variable>> variables = new LinkedHashMap<>();
        for (Host host : hosts) {
            GroupTree.Member member = tree.hosts().get(host.name());
            if (member != null && selected.contains(host.name())) {
                Set<String> groups = implied ? host.groups() : tree.groupsOf(member);
                variables.put(host.name(), precedence.variables(host.name(), member, groups));
            }
        }
        return new Listing(
                tree,
                variables,
                new Masking(
                        vault,
                        name -> hosts.stream().anyMatch(host -> host.variables().containsKey(name))));
    }

    /** Whether any source is INI, so that a fix is worded for that format. */
    public boolean hasIni() {
        return !tree.iniFiles().isEmpty();
    }

    /** The INI section that first names this host, if it is in one. */
    public Optional<String> sectionOf(Host host) {
        return Optional.ofNullable(tree.hosts().get(host.name()))
                .filter(member -> tree.iniFiles().contains(member.origin().file()))
                .flatMap(member -> member.parents().keySet().stream().findFirst());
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
