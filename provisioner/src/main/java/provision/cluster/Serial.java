package provision.cluster;

import java.util.Optional;

/** How many nodes a batch of a rollout has, written as Ansible's {@code serial}: a number, or a share such as 20%. */
public record Serial(int amount, boolean share) {
    public static final Serial DEFAULT = new Serial(20, true);
    public static final String FORM = "a number of nodes, or a share such as 20%";

    public static Optional<Serial> parse(String text) {
        return Optional.of(text.strip())
                .filter(form -> form.matches("\\d{1,6}|(\\d{1,2}|100) ?%"))
                .map(form -> new Serial(Integer.parseInt(form.replaceFirst(" ?%", "")), form.endsWith("%")));
    }

    /** A share is rounded down, and the number 0 means all. */
    public int of(int nodes) {
        return Math.max(1, share ? nodes * amount / 100 : amount == 0 ? nodes : amount);
    }

    @Override
    public String toString() {
        return amount + (share ? "%" : "");
    }
}
