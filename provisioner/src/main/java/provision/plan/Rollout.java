package provision.plan;

/**
 * Hosts on which a service is serving are changed one at a time, after those on which it is not.
 *
 * @param healthy whether this host's instance is serving
 * @param gate what must hold of the others before this one is touched
 * @param handOver gives this one's duties to the others first, so that the gate sees them as they will be
 */
public record Rollout(String service, Expectation healthy, Expectation gate, ActionContext.Action handOver) {
    public Rollout(String service, Expectation healthy, Expectation gate) {
        this(service, healthy, gate, context -> {});
    }

    /** For a service that the others can always spare. */
    public static Rollout inTurn(String service, Expectation healthy) {
        return new Rollout(service, healthy, Expectation.none("its turn"));
    }
}
