package provision.plan;

import java.util.List;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;

/** What a guarded action may do, on any host that was reached. Whatever fails throws a failure with its findings. */
public interface Hands {
    Observations observe(Machine host, List<? extends Probe<?>> probes);

    void apply(Machine host, Change change) throws InterruptedException;

    void await(Machine host, Expectation expectation) throws InterruptedException;

    /** Shows a finding that does not fail the stage. */
    void report(Finding finding);

    /** Something done with them. */
    @FunctionalInterface
    interface Action {
        void perform(Hands hands) throws InterruptedException;
    }
}
