package provision.plan;

import java.util.Optional;
import java.util.function.Function;
import provision.diagnostic.Finding;

/**
 * Hosts on which a service is serving are changed one at a time, after those on which it is not.
 *
 * @param healthy whether this host's instance is serving
 * @param gate what must hold of the others before this one is touched
 * @param handOver gives this one's duties to the others first, so that the gate sees them as they will be
 * @param putOff given why the gate stays shut, a warning if the task may go on without the restart
 */
public record Rollout(
        String service,
        Expectation healthy,
        Expectation gate,
        ActionContext.Action handOver,

        Function<Finding, Optional<Finding>> putOff) {

    public static Rollout behind(Expectation gate, String service, Expectation healthy, ActionContext.Action handOver) {
        return new Rollout(service, healthy, gate, handOver, shut -> Optional.empty());
    }

    public Rollout orPutOff(Function<Finding, Optional<Finding>> warning) {
        return new Rollout(service, healthy, gate, handOver, warning);
    }
}
