package provision.plan;

/**
 * Hosts on which a service is serving are changed one at a time, after those on which it is not.
 *
 * @param healthy whether this host's instance is serving
 * @param gate what must hold of the others before this one is touched
 */
public record Rollout(String service, Expectation healthy, Expectation gate) {}
