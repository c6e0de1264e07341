package provision.diagnostic;

/** Text that must stay out of argv, diffs, logs and journals. */
public record Secret(String reveal) {
    @Override
    public String toString() {
        return "********";
    }
}
