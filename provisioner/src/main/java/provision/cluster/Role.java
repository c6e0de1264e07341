package provision.cluster;

import java.util.Set;

/** What a host does in the cluster. */
public enum Role {
    CONTROL_PLANE("kube_control_plane"),
    /** Runs ordinary pods. A control-plane host without this role is a node too, but a tainted one. */
    WORKER("kube_node"),
    ETCD("etcd");

    public static final Set<Role> ALL = Set.of(values());

    /** Those whose hosts run pods. */
    public static final Set<Role> NODES = Set.of(CONTROL_PLANE, WORKER);

    private final String group;

    Role(String group) {
        this.group = group;
    }

    public String group() {
        return group;
    }
}
