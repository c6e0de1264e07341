package provision.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;

/** One part of a stage's work. */
public sealed interface Step {
    /** Resources that are observed together, then put right in order. */
    record Converge(List<Resource> resources) implements Step {}

    /** Services that are started together if they need it, and then awaited. */
    record Run(List<Service> services) implements Step {}

    /** A check, awaited on the given host; null is the host at hand. */
    record Expect(Expectation expectation, @Nullable Machine host) implements Step {}

    /** A condition for what follows. It says nothing of a finished host, so {@code status} leaves it out. */
    record Require(Expectation expectation) implements Step {}

    /** A check on the given host that only {@code status} makes, because a run has made it in preflight. */
    record Watch(Expectation expectation, Machine host) implements Step {}

    /** A check whose next question depends on the last answer. */
    record Inspect(Function<Observer, List<Finding>> inspection) implements Step {}

    /** Work that can only be described once something has been observed. */
    record Then(String description, List<Probe<?>> probes, Function<Observations, Work> next) implements Step {}

    /**
     * Work that proves the cluster and leaves nothing behind. It runs only if a host has changed since it last passed.
     */
    record Trial(String description, Work work, Change cleanUp) implements Step {}

    /**
     * What is not a state, such as draining a node. It counts as a change and a dry run only names it, so a {@link Then}
     * before it observes whether it is needed, and a check after it that it worked.
     */
    record Act(String description, Hands.Action action) implements Step {}

    /**
     * A change that could cut off every host that gets it. The first host to come to it goes alone, and the others
     * follow together once it has passed there.
     */
    record Piloted(String description, Work work) implements Step {}

    /** Brings the operator's kubeconfig up to date, given the one in the state folder. */
    record SaveKubeconfig(Function<Optional<Secret>, Secret> update) implements Step {}

    /** Ends the stage as skipped. */
    record Skip(String reason, List<Finding> findings) implements Step {}
}
