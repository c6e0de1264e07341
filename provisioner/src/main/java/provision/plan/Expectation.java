package provision.plan;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;

/**
 * A check before or after a change. It is polled until it finds no error, or until its patience ends.
 *
 * @param what completes "waiting for"
 * @param hopeless whether what was seen makes further waiting pointless
 * @param diagnosis the services that may be to blame, if any
 * @param evidence those of the probes that only explain a failure, and so are left out of the first polls
 */
public record Expectation(
        String what,
        List<Probe<?>> probes,
        Function<Observations, List<Finding>> judge,
        Duration patience,
        Predicate<Observations> hopeless,
        @Nullable Diagnosis diagnosis,
        List<Probe<?>> evidence) {

    public static Expectation of(String what, List<Probe<?>> probes, Function<Observations, List<Finding>> judge) {
        return new Expectation(what, probes, judge, Duration.ZERO, seen -> false, null, List.of());
    }

    /** One that a single answer decides. */
    public static <T> Expectation on(String what, Probe<T> probe, Function<Observation<T>, List<Finding>> judge) {
        return of(what, List.of(probe), seen -> judge.apply(seen.get(probe)));
    }

    /** One that always holds. */
    public static Expectation none(String what) {
        return finding(what, List.of());
    }

    /** What is known already, in the form that the operator can waive. */
    public static Expectation finding(String what, List<Finding> findings) {
        return of(what, List.of(), seen -> findings);
    }

    public Expectation within(Duration limit) {
        return new Expectation(what, probes, judge, limit, hopeless, diagnosis, evidence);
    }

    public Expectation givingUpWhen(Predicate<Observations> stuck) {
        return new Expectation(what, probes, judge, patience, stuck, diagnosis, evidence);
    }

    public Expectation explainedBy(Diagnosis causes) {
        return new Expectation(what, probes, judge, patience, hopeless, causes, evidence);
    }

    public Expectation withEvidenceFrom(Probe<?> probe) {
        return new Expectation(what, probes, judge, patience, hopeless, diagnosis, List.of(probe));
    }
}
