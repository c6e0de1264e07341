package provision.inventory;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The groups that mean something to us, and the memberships that follow from them without being written. */
public final class KnownGroups {
    public static final String CONTROL_PLANE = "kube_control_plane";
    public static final String WORKERS = "kube_node";
    public static final String ETCD = "etcd";
    public static final String BASTION = "bastion";
    public static final String BUILD = "build";
    /** Kubespray fills this group by itself, and its sample keeps most settings in group_vars/k8s_cluster. */
    public static final String CLUSTER = "k8s_cluster";

    private static final Map<String, List<String>> SPELLINGS = Map.of(
            CONTROL_PLANE, List.of("kube-control-plane", "kube-master", "kube_master"),
            WORKERS, List.of("kube-node"),
            CLUSTER, List.of("k8s-cluster"));

    /**
     * Other services have groups of these names too, so they count only where no host has the role by another. Of the
     * lists of one role, the first that has a host is taken.
     */
    private static final Map<String, List<List<String>>> RANKED = Map.of(
            CONTROL_PLANE,
                    List.of(
                            usual("master", "control_plane", "controlplane"),
                            List.of("master", "masters"),
                            List.of("control_plane", "control-plane", "controlplane", "control_planes"),
                            List.of("server")),
            WORKERS,
                    List.of(
                            usual("worker", "node"),
                            List.of("node", "nodes", "workers", "minions"),
                            List.of("worker"),
                            List.of("agent")));

    public static final Map<String, List<String>> GENERIC = RANKED.entrySet().stream()
            .collect(Collectors.toUnmodifiableMap(
                    Map.Entry::getKey,
                    role -> role.getValue().stream().flatMap(List::stream).toList()));

    private KnownGroups() {}

    /** Such as k8s_masters and kube-worker. */
    private static List<String> usual(String... roles) {
        return Stream.of("kube_", "k8s_", "kubernetes_")
                .flatMap(start -> Stream.of(roles).flatMap(role -> Stream.of(start + role, start + role + "s")))
                .flatMap(name -> Stream.of(name, name.replace('_', '-')))
                .filter(name -> !SPELLINGS.containsKey(name)
                        && SPELLINGS.values().stream().noneMatch(others -> others.contains(name)))
                .toList();
    }

    /** A bare list of hosts has no groups, so the first is the control plane, and all are workers. */
    static void cast(List<Set<String>> memberships) {
        memberships.forEach(groups -> groups.add(WORKERS));
        memberships.stream().limit(1).forEach(groups -> groups.add(CONTROL_PLANE));
    }

    /** Whether the name is one of our groups, in any spelling. */
    public static boolean includes(String name) {
        return name.equals(ETCD)
                || name.equals(BASTION)
                || name.equals(BUILD)
                || SPELLINGS.containsKey(name)
                || Stream.concat(SPELLINGS.values().stream(), GENERIC.values().stream())
                        .anyMatch(others -> others.contains(name));
    }

    /** Adds to each host's groups the ones that they imply. */
    static void imply(Collection<Set<String>> memberships) {
        boolean etcdListed = memberships.stream().anyMatch(groups -> groups.contains(ETCD));
        SPELLINGS.forEach((name, others) -> join(memberships, name, others));
        boolean k3s = memberships.stream().noneMatch(groups -> groups.contains(CONTROL_PLANE))
                && memberships.stream().anyMatch(groups -> groups.contains("server"));
        RANKED.forEach((name, lists) -> lists.stream()
                .filter(others -> k3s || !others.contains("agent"))
                .forEach(others -> {
                    if (memberships.stream().noneMatch(groups -> groups.contains(name))) {
                        join(memberships, name, others);
                    }
                }));
        for (Set<String> groups : memberships) {
            if (groups.contains(CONTROL_PLANE) || groups.contains(WORKERS)) {
                groups.add(CLUSTER);
            }
            if (groups.contains(CONTROL_PLANE) && !etcdListed) {
                groups.add(ETCD);
            }
        }
    }

    private static void join(Collection<Set<String>> memberships, String group, List<String> others) {
        memberships.stream()
                .filter(groups -> !Collections.disjoint(groups, others))
                .forEach(groups -> groups.add(group));
    }
}
