package provision.inventory;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
            CONTROL_PLANE, List.of("kube-control-plane", "kube-master", "kube_master", "master", "masters"),
            WORKERS, List.of("kube-node", "node", "nodes", "workers", "minions"),
            CLUSTER, List.of("k8s-cluster"));

    private KnownGroups() {}

    /** Whether the name is one of our groups, in any spelling. */
    public static boolean includes(String name) {
        return name.equals(ETCD)
                || name.equals(BASTION)
                || name.equals(BUILD)
                || SPELLINGS.containsKey(name)
                || SPELLINGS.values().stream().anyMatch(others -> others.contains(name));
    }

    /** Adds to each host's groups the ones that they imply. */
    static void imply(Collection<Set<String>> memberships) {
        boolean etcdListed = memberships.stream().anyMatch(groups -> groups.contains(ETCD));
        for (Set<String> groups : memberships) {
            SPELLINGS.forEach((name, others) -> {
                if (!Collections.disjoint(groups, others)) {
                    groups.add(name);
                }
            });
            if (groups.contains(CONTROL_PLANE) || groups.contains(WORKERS)) {
                groups.add(CLUSTER);
            }
            if (groups.contains(CONTROL_PLANE) && !etcdListed) {
                groups.add(ETCD);
            }
        }
    }
}
