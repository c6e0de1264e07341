package provision.cluster;

/** A node taint. The value may be empty. */
public record Taint(String key, String value, String effect) {
    public static final Taint CONTROL_PLANE = new Taint("node-role.kubernetes.io/control-plane", "", "NoSchedule");

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }

    /** The key of the taint with which a kubelet registers if it has an external cloud provider. */
    public static final String UNINITIALISED = "node.cloudprovider.kubernetes.io/uninitialized";
}
