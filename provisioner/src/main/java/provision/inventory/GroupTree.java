package provision.inventory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** The hosts and groups that the sources declare, in any format, filled while they are read. */
final class GroupTree {
    static final String ALL = "all";
    static final String UNGROUPED = "ungrouped";
    static final int MAX_HOSTS = 50_000;
    private static final int MAX_DEPTH = 100;
    private static final int MAX_LISTED = 2_000_000;

    private final Map<String, Member> hosts = new LinkedHashMap<>();
    private final Map<String, Member> groups = new LinkedHashMap<>();
    private final Map<String, List<String>> listedHosts = new HashMap<>();
    private final Map<String, List<String>> listedChildren = new HashMap<>();
    private final Map<String, Integer> depths = new HashMap<>();
    private final Set<String> iniFiles = new HashSet<>();
    private long listed;

    /** A host or a group, with the groups that list it and the line of each listing. */
    record Member(Origin origin, Map<String, Variable> variables, Map<String, Origin> parents) {
        Member(Origin origin) {
            this(origin, new LinkedHashMap<>(), new LinkedHashMap<>());
        }
    }

    /** As in Ansible, a port after the name counts only where the host is first named. */
    void hosts(String group, HostRange range, Map<String, Variable> variables, Origin origin) {
        listed += range.names().size() * (1L + variables.size());
        if (listed > MAX_LISTED) {
            throw new Failure(Finding.error("file-too-large", "the host ranges expand too far")
                    .seen("more than " + MAX_LISTED + " host entries and variables on them")
                    .from(origin)
                    .fix("list each range once, and share its variables through a group"));
        }
        String port = range.port();
        for (String name : range.names()) {
            boolean known = hosts.containsKey(name);
            Member host = host(group, name, origin);
            if (port != null && !known) {
                Origin place = new Origin(origin.file(), origin.line(), "ansible_port");
                Value number = new Value.Scalar(port.replaceFirst("^0+(?=.)", ""), Value.Type.INTEGER, origin);
                host.variables().put("ansible_port", new Variable(number, place));
            }
            host.variables().putAll(variables);
        }
    }

    List<String> listedHosts(String group) {
        return listedHosts.getOrDefault(group, List.of());
    }

    List<String> listedChildren(String group) {
        return listedChildren.getOrDefault(group, List.of());
    }

    /** The sources in INI, for which a fix must be worded differently. */
    Set<String> iniFiles() {
        return iniFiles;
    }

    private Member host(String group, String name, Origin origin) {
        if (hosts.size() >= MAX_HOSTS && !hosts.containsKey(name)) {
            throw new Failure(tooManyHosts(origin));
        }
        Member host = hosts.computeIfAbsent(name, unused -> new Member(origin));
        if (host.parents().putIfAbsent(group, origin) == null) {
            listedHosts.computeIfAbsent(group, unused -> new ArrayList<>()).add(name);
        }
        return host;
    }

    void child(String parent, String name, Origin origin) {
        if (group(name, origin).parents().putIfAbsent(parent, origin) == null) {
            listedChildren.computeIfAbsent(parent, unused -> new ArrayList<>()).add(name);
        }
    }

    /** In Ansible's order: the group's own hosts, then its children's, level by level. */
    Set<String> hostsOf(String group) {
        Set<String> found = new LinkedHashSet<>();
        Set<String> visited = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(List.of(group));
        while (!pending.isEmpty()) {
            String name = pending.remove();
            if (visited.add(name)) {
                found.addAll(listedHosts.getOrDefault(name, List.of()));
                pending.addAll(listedChildren.getOrDefault(name, List.of()));
            }
        }
        return found;
    }

    Member group(String name, Origin origin) {
        return groups.computeIfAbsent(name, unused -> new Member(origin));
    }

    Map<String, Member> hosts() {
        return hosts;
    }

    Map<String, Member> groups() {
        return groups;
    }

    static Finding tooManyHosts(Origin origin) {
        return Finding.error("file-too-large", "the inventory names more than " + MAX_HOSTS + " hosts")
                .from(origin)
                .fix("check the bounds of the host ranges");
    }

    /** Measures every group's depth, and reports each one that contains itself. */
    void complete(Problems problems) {
        groups.keySet().forEach(name -> problems.attempt(() -> measure(name, new ArrayList<>(), problems)));
    }

    /** Every group that holds this host, directly or through children. */
    Set<String> groupsOf(Member host) {
        Set<String> found = new HashSet<>(Set.of(ALL));
        Deque<String> pending = new ArrayDeque<>(host.parents().keySet());
        while (!pending.isEmpty()) {
            String name = pending.pop();
            if (found.add(name)) {
                pending.addAll(parentsOf(name).keySet());
            }
        }
        found.remove(UNGROUPED);
        if (found.size() == 1) {
            found.add(UNGROUPED);
        }
        return found;
    }

    /** Ansible's order, in which later groups win: by depth, then priority, then name. */
    Comparator<String> precedence() {
        return Comparator.comparingInt((String name) -> name.equals(ALL) ? 0 : depths.getOrDefault(name, 1))
                .thenComparingInt(this::priority)
                .thenComparing(Comparator.naturalOrder());
    }

    Map<String, Variable> variablesOf(String group) {
        Member member = groups.get(group);
        return member == null ? Map.of() : member.variables();
    }

    private int priority(String group) {
        Variable priority = variablesOf(group).get("ansible_group_priority");
        return priority != null
                        && priority.value() instanceof Value.Scalar number
                        && number.text().matches("-?\\d{1,9}")
                ? Integer.parseInt(number.text())
                : 1;
    }

    private Map<String, Origin> parentsOf(String group) {
        Member member = groups.get(group);
        return member == null ? Map.of() : member.parents();
    }

    private int measure(String name, List<String> path, Problems problems) {
        Integer known = depths.get(name);
        if (known != null) {
            return known;
        }
        path.add(name);
        int depth = name.equals(ALL) ? 0 : 1;
        for (Map.Entry<String, Origin> parent : parentsOf(name).entrySet()) {
            if (path.contains(parent.getKey()) || name.equals(ALL)) {
                String ring =
                        String.join(" is in ", path.subList(Math.max(0, path.indexOf(parent.getKey())), path.size()));
                problems.add(Finding.error("inventory-group-cycle", "the group " + name + " contains itself")
                        .seen(ring + " is in " + parent.getKey())
                        .from(parent.getValue())
                        .fix("remove " + name + " from the children of " + parent.getKey()));
                continue;
            }
            if (path.size() <= MAX_DEPTH) {
                depth = Math.max(depth, measure(parent.getKey(), path, problems) + 1);
            }
            if (Math.max(depth, path.size()) > MAX_DEPTH) {
                throw new Failure(Finding.error("file-too-large", "groups are nested more than " + MAX_DEPTH + " deep")
                        .from(parent.getValue())
                        .fix("list the inner groups directly under an outer one"));
            }
        }
        path.remove(path.size() - 1);
        depths.put(name, depth);
        return depth;
    }
}
