package provision.plan;

import java.time.Duration;
import java.util.List;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.ssh.Output;
import provision.ssh.Shell;

/** What a guarded action may do, on any host that was reached. Whatever fails throws a failure with its findings. */
public interface ActionContext {
    Observations observe(Machine host, List<? extends Probe<?>> probes);

    default <T> Observation<T> ask(Machine host, Probe<T> probe) {
        return observe(host, List.of(probe)).get(probe);
    }

    void apply(Machine host, Change change) throws InterruptedException;

    default void converge(Machine host, Resource resource) throws InterruptedException {
        for (Change change : resource.compare(observe(host, resource.probes()))) {
            apply(host, change);
        }
    }

    /** Streams what a script prints, of any size. The script's own failure is in the answer, and is not thrown. */
    Output download(Machine host, Script script, Shell.Sink sink, Duration limit);

    void await(Machine host, Expectation expectation) throws InterruptedException;

    /** Logs in anew, as after a reboot, until the expectation holds there. The run then has its lock on the host again. */
    void reconnect(Machine host, Expectation back) throws InterruptedException;

    /** Lets that stage begin without waiting for the rest of this task, whose failure then no longer blocks it. */
    void release(String stage);

    /** Whether hosts may yet pass artifacts to each other, which takes the port of a new node's kubelet. */
    boolean mayPassArtifacts();

    /** Shows a finding that does not fail the stage. */
    void report(Finding finding);

    /** Something done with it. */
    @FunctionalInterface
    interface Action {
        void perform(ActionContext context) throws InterruptedException;
    }
}
