package provision.cluster;

/** A node taint. The value may be empty. */
public record Taint(String key, String value, String effect) {
    public static final Taint CONTROL_PLANE = new Taint("node-role.kubernetes.io/control-plane", "", "NoSchedule");

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
