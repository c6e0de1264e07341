package provision.inventory;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;

/** The variables that Ansible derives from the inventory itself. */
final class MagicVariables {
    private static final Map<String, String> ROLE_DEFAULTS = Map.of(
            "kube_service_subnets",
            "{{ kube_service_addresses | default('10.96.0.0/16') }}",
            "kube_pods_subnets",
            "{{ kube_pods_subnet | default('10.244.0.0/16') }}",
            "kube_config_dir",
            "/etc/kubernetes",
            "kube_cert_dir",
            "{{ kube_config_dir }}/ssl");

    private final Map<String, Inventory.Host> hosts = new LinkedHashMap<>();
    private final Map<String, List<String>> groups = new LinkedHashMap<>();
    private final GroupTree tree;

    private final Path playbookFolder;

    MagicVariables(GroupTree tree, Path playbookFolder) {
        this.playbookFolder = playbookFolder.toAbsolutePath().normalize();
        this.tree = tree;
    }

    void add(Inventory.Host host) {
        hosts.put(host.name(), host);
    }

    boolean has(String host) {
        return hosts.containsKey(host);
    }

    /** The host's own, else one that Kubespray's roles define and that inventories build on. */
    @Nullable
    Variable variable(String host, String name) {
        String usual = ROLE_DEFAULTS.get(name);
        Origin origin = new Origin("Kubespray's defaults", 0, name);
        return variables(host)
                .getOrDefault(
                        name,
                        usual == null
                                ? null
                                : new Variable(new Value.Scalar(usual, Value.Type.STRING, origin), origin));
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
            case "playbook_dir" -> playbookFolder.toString();
            case "ansible_play_hosts", "ansible_play_hosts_all", "ansible_play_batch", "play_hosts" ->
                hosts.values().stream()
                        .filter(each -> each.groups().contains(KnownGroups.CLUSTER)
                                || each.groups().contains(KnownGroups.ETCD))
                        .map(Inventory.Host::name)
                        .toList();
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
