package provision.inventory;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.ShellAssignments.Assigned;

/** Converts the {@code config-default.sh} of one of kube-up.sh's providers into an inventory. */
public final class KubeUpConfig {
    private static final Pattern LOGIN = Pattern.compile("(?:([^@]+)@)?(\\w[\\w.-]*)");
    /** The Vagrant provider numbers its nodes from here. */
    private static final int FIRST_NODE = 3;

    private final ShellAssignments script;
    private final Set<String> used = new HashSet<>();
    private final List<String> omissions = new ArrayList<>();
    private final Map<String, Object> settings = new LinkedHashMap<>();
    private final Map<String, String> users = new LinkedHashMap<>();
    private final Set<String> masters = new LinkedHashSet<>();
    private final Set<String> nodes = new LinkedHashSet<>();
    private final Set<String> etcd = new LinkedHashSet<>();

    /** The inventory's text, and a line for each thing that it leaves out. No such line holds a value. */
    public record Converted(String yaml, List<String> omissions) {}

    private KubeUpConfig(ShellAssignments script) {
        this.script = script;
    }

    /** Reads the file, and runs no part of it. */
    public static Converted convert(Path file) {
        KubeUpConfig config = new KubeUpConfig(new ShellAssignments(file.toString(), InputFile.read(file)));
        config.readHosts();
        config.readSettings();
        if (config.users.isEmpty() && config.settings.isEmpty()) {
            throw new Failure(Finding.error("import-unreadable", "this is not a config-default.sh of kube-up.sh")
                    .seen("it sets none of nodes, MASTER, NODES and SERVICE_CLUSTER_IP_RANGE")
                    .from(new Origin(file.toString(), 0, ""))
                    .fix("name cluster/PROVIDER/config-default.sh, or start from \"provision init\""));
        }
        config.noteTheRest();
        return new Converted(config.yaml(), List.copyOf(config.omissions));
    }

    private void readHosts() {
        Optional<Assigned> listed = hosts("nodes");
        if (listed.isPresent()) {
            byRole(listed.get());
            return;
        }
        hosts("MASTERS", "MASTER", "KUBE_MASTER_IP", "MASTER_IP").ifPresent(list -> add(list, masters));
        hosts("NODES", "MINIONS", "NODE_IPS", "MINION_IPS").ifPresent(list -> add(list, nodes));
        if (nodes.isEmpty()) {
            first("NODE_IP_BASE", "MINION_IP_BASE").ifPresent(this::numbered);
        }
        if (!users.isEmpty()) {
            first("MASTER_USER", "KUBE_SSH_USER", "SSH_USER")
                    .ifPresent(user -> users.replaceAll((host, own) -> own.isEmpty() ? user.value() : own));
            first("ETCD_SERVERS").ifPresent(this::etcdServers);
        }
    }

    /** The Ubuntu provider: a is a master, i a node, and ai both. */
    private void byRole(Assigned listed) {
        List<String> logins = listed.words();
        Optional<Assigned> given = hosts("roles_array", "roles", "role");
        List<String> roles = given.map(Assigned::words).orElse(List.of());
        if (roles.size() < logins.size() || !roles.stream().allMatch(role -> role.matches("a|i|ai|ia"))) {
            throw new Failure(Finding.error("import-unreadable", "the roles do not match the nodes")
                    .seen(logins.size() + " nodes, and the roles \"" + String.join(" ", roles) + "\"")
                    .from(given.orElse(listed).origin())
                    .fix("give each node one role, in the same order: a (master), i (node) or ai (both)"));
        }
        for (int i = 0; i < logins.size(); i++) {
            Assigned one = new Assigned(logins.get(i), listed.origin());
            if (roles.get(i).contains("a")) {
                add(one, masters);
            }
            if (roles.get(i).contains("i")) {
                add(one, nodes);
            }
        }
    }

    private void numbered(Assigned base) {
        int count = first("NUM_NODES", "NUM_MINIONS")
                .map(Assigned::value)
                .filter(number -> number.matches("\\d{1,3}"))
                .map(Integer::parseInt)
                .orElse(0);
        for (int i = 0; i < count; i++) {
            add(new Assigned(base.value() + (FIRST_NODE + i), base.origin()), nodes);
        }
    }

    /** An etcd on a machine that the file does not list is somebody else's. */
    private void etcdServers(Assigned servers) {
        List<String> hosts = Arrays.stream(servers.value().split(","))
                .map(url -> url.strip().replaceAll("^\\w+://|:\\d+/?$", ""))
                .toList();
        if (users.keySet().containsAll(hosts)) {
            etcd.addAll(hosts);
        } else {
            omit(servers.origin(), "names other machines; etcd will run on the control plane");
        }
    }

    private void add(Assigned list, Set<String> group) {
        for (String word : list.words()) {
            Matcher login = LOGIN.matcher(word);
            if (!login.matches()) {
                throw new Failure(Finding.error("import-unreadable", "a host is not written as user@address")
                        .seen("entry " + (users.size() + 1) + " has other characters than a name or an address")
                        .from(list.origin())
                        .fix("separate the hosts with spaces, as in \"root@198.51.100.11 root@198.51.100.12\""));
            }
            users.putIfAbsent(login.group(2), Objects.toString(login.group(1), ""));
            group.add(login.group(2));
        }
    }

    private void readSettings() {
        carry("kube_service_addresses", "SERVICE_CLUSTER_IP_RANGE", "PORTAL_NET");
        carry("kube_pods_subnet", "FLANNEL_NET", "CLUSTER_IP_RANGE", "CONTAINER_SUBNET");
        carry("cluster_dns", "DNS_SERVER_IP");
        carry("dns_domain", "DNS_DOMAIN");
        first("SERVICE_NODE_PORT_RANGE")
                .ifPresent(range ->
                        settings.put("kube_apiserver_extra_args", Map.of("service-node-port-range", range.value())));
        first("FLANNEL_BACKEND").ifPresent(backend -> {
            Matcher type = Pattern.compile("host-gw|vxlan").matcher(backend.value());
            if (type.find()) {
                settings.put("flannel_backend_type", type.group());
            } else {
                omit(backend.origin(), "is neither vxlan nor host-gw");
            }
        });
        first("PROXY_SETTING")
                .ifPresent(proxies -> proxies.words().stream()
                        .filter(word -> word.matches("(?i)(https?|no)_proxy=.+"))
                        .map(word -> word.split("=", 2))
                        .forEach(pair -> settings.put(pair[0].toLowerCase(Locale.ROOT), pair[1])));
    }

    private void carry(String variable, String... names) {
        first(names).ifPresent(found -> settings.put(variable, found.value()));
    }

    /** Like {@link #first}, but an inventory with some of its hosts missing would mislead. */
    private Optional<Assigned> hosts(String... names) {
        Optional<Assigned> found = first(names);
        for (String name : names) {
            Assigned list = script.variables().get(name);
            if (found.isEmpty() && list != null && !list.known()) {
                throw new Failure(Finding.error("import-unreadable", name + " is known only by running the script")
                        .seen("it comes from a command or from the environment")
                        .from(list.origin())
                        .fix("write its value out in a copy of the file, and import that"));
            }
        }
        return found;
    }

    /** The first of these that has a value. Those that repeat it count as carried over too. */
    private Optional<Assigned> first(String... names) {
        List<Assigned> set = Arrays.stream(names)
                .flatMap(name -> Stream.ofNullable(script.variables().get(name)))
                .filter(found -> found.known() && !found.value().isBlank())
                .toList();
        set.stream()
                .filter(found -> set.get(0).value().contains(found.value()))
                .forEach(found -> used.add(found.origin().variable()));
        return set.stream().findFirst();
    }

    private void noteTheRest() {
        if (masters.isEmpty() || nodes.isEmpty()) {
            omissions.add("hosts: the file does not list them all; add them to kube_control_plane and kube_node");
        }
        script.variables().forEach((name, variable) -> {
            if (used.contains(name) || variable.value().isBlank()) {
                return;
            }
            String reason = "has no counterpart";
            if (name.matches("NUM_(NODES|MINIONS|MASTERS)")) {
                reason = "is not needed: the groups list the hosts";
            } else if (!variable.known()) {
                reason = "is known only by running the script";
            } else if (name.endsWith("_VERSION")) {
                reason = "is left to the tested default; set kube_version and the like to choose";
            } else if (name.matches(".*(_OPTS|_ARGS|ADMISSION_CONTROL|RUNTIME_CONFIG|FEATURE_GATES)")) {
                reason = "holds flags of an old release; put those that still exist in the *_extra_args variables";
            }
            omit(variable.origin(), reason);
        });
        script.conditional().forEach((name, origin) -> {
            if (script.variables().containsKey(name) || name.equals(name.toUpperCase(Locale.ROOT))) {
                omit(origin, "is set here only if a condition, loop or function runs");
            }
        });
        script.includes().forEach(line -> omissions.add("line " + line.line() + ": reads another script"));
    }

    private void omit(Origin origin, String reason) {
        omissions.add("line " + origin.line() + ": " + origin.variable() + " " + reason);
    }

    private String yaml() {
        Map<String, Object> variables = new LinkedHashMap<>();
        boolean oneUser = Set.copyOf(users.values()).size() == 1;
        Map<String, Object> hosts = new LinkedHashMap<>();
        users.forEach((host, user) -> {
            Map<String, Object> own = new LinkedHashMap<>();
            if (!user.isEmpty()) {
                (oneUser ? variables : own).put("ansible_user", user);
            }
            hosts.put(host, own);
        });
        variables.putAll(settings);
        Map<String, Object> groups = new LinkedHashMap<>();
        groups.put(KnownGroups.CONTROL_PLANE, group(masters));
        groups.put(KnownGroups.ETCD, group(etcd.isEmpty() ? masters : etcd));
        groups.put(KnownGroups.WORKERS, group(nodes));
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("vars", variables);
        all.put("hosts", hosts);
        all.put("children", groups);

        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        String comments = omissions.stream().map(line -> "#   " + line + "\n").collect(Collectors.joining());
        return "# Converted from a config-default.sh of kube-up.sh.\n"
                + (omissions.isEmpty() ? "" : "# Not carried over:\n" + comments)
                + new Yaml(style).dump(Map.of("all", all));
    }

    private static Map<String, Object> group(Set<String> members) {
        Map<String, Object> hosts = new LinkedHashMap<>();
        members.forEach(host -> hosts.put(host, new LinkedHashMap<>()));
        return Map.of("hosts", hosts);
    }
}
