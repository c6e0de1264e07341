package provision.cluster;

/** A node taint. The value may be empty. */
public record Taint(String key, String value, String effect) {
    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
