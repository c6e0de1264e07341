package provision.engine;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observer;
import provision.plan.ActionContext;
import provision.plan.Machine;
import provision.plan.NodeRollout;
import provision.plan.Work;

/** One node's turn in a rollout: from its first change, through its stages, to the proof that it works or the way back. */
final class NodeTurn {
    /** Where a turn stands. */
    enum Phase {
        QUEUED,
        ADMITTED,
        OPEN,
        PASSED,
        FAILED,
        /** The node is not serving, and goes without a turn. */
        EXEMPT
    }

    /** The nodes that go together. Two batches are never equal, since no node is in both at one stage. */
    record Batch(String stage, Set<String> hosts, boolean canary) {}

    /** Does work as a part of some task. */
    @FunctionalInterface
    interface Performer {
        void perform(Work work) throws InterruptedException;
    }

    private final Run run;
    private final Machine host;
    private final NodeRollout rollout;
    private final Task first;
    private final String reason;
    private final Object drainLock;
    private volatile Phase phase = Phase.QUEUED;
    private volatile Batch batch = new Batch("", Set.of(), false);
    private volatile boolean drains;
    private volatile boolean begun;
    private volatile Task last;
    private volatile @Nullable Failure unassessed;

    /** @param reason the change that the task came to */
    NodeTurn(Run run, Task task, NodeRollout rollout, String reason, Object drainLock) {
        this.drainLock = drainLock;
        this.run = run;
        this.host = run.hostOf(task);
        this.rollout = rollout;
        this.first = task;
        this.last = task;
        this.reason = reason;
    }

    Machine host() {
        return host;
    }

    NodeRollout rollout() {
        return rollout;
    }

    Phase phase() {
        return phase;
    }

    Task first() {
        return first;
    }

    /** The latest task to have worked in it. */
    Task last() {
        return last;
    }

    /** Finds out how the node stands. One that cannot be asked fails when its turn comes. */
    void assess() {
        Observer observer = probes -> run.fleet().observe(host, probes);
        try {
            drains = rollout.drains(observer);
            phase = rollout.unfinished() || rollout.serving(observer) ? phase : Phase.EXEMPT;
        } catch (Failure unknown) {
            unassessed = unknown;
        }
    }

    void admit(Batch together) {
        batch = together;
        phase = Phase.ADMITTED;
    }

    void open(Task task, Performer performer) throws InterruptedException {
        phase = Phase.OPEN;
        Failure unknown = unassessed;
        if (unknown != null) {
            throw unknown;
        }
        if (!run.dry()) {
            rollout.begin(new TaskActionContext(run, task), batch.hosts(), drains);
            run.ledger().stamped(host);
            begun = true;
        }
        if (drains) {
            note("drain");
            // One node's pods find their new places before the next node's leave.
            synchronized (drainLock) {
                performer.perform(rollout.drain());
            }
        }
    }

    void note(String what) {
        run.sequence().add(batch, host.name(), what);
    }

    void close(Task task, Performer performer) throws InterruptedException {
        last = task;
        run.sequence().addIfIdle(batch, host.name(), reason);
        ActionContext context = new TaskActionContext(run, task);
        if (!run.dry()) {
            rollout.prove(context, batch.canary());
        }
        performer.perform(rollout.release(drains));
        if (!run.dry()) {
            rollout.pass(context, drains);
        }
        phase = Phase.PASSED;
    }

    /** Ends it as failed. Ctrl-C waits for the way back. */
    void takeBack(Task task, Predicate<Task> ownTasks, Performer performer) throws InterruptedException {
        last = task;
        if (!begun) {
            phase = Phase.FAILED;
            return;
        }
        begun = false;
        phase = Phase.OPEN;
        try {
            run.fleet().whole("take the change back on " + host.name(), () -> {
                run.watcher().forget(host, ownTasks);
                NodeRollout.Undone undone = rollout.takeBack(new TaskActionContext(run, task), drains);
                new Rollback(run, task, host).blockWriters(undone.files());
                if (undone.healthy()) {
                    performer.perform(rollout.release(false));
                }
            });
        } catch (Failure failure) {
            Finding stuck = run.ledger().wroteOn(host)
                    ? Finding.error("rollback-failed", "the change could not be taken back on the node")
                    : Finding.warning("rollout-unfinished", "the host stays in its turn, and the node may be cordoned");
            run.reporter()
                    .found(
                            task,
                            List.of(
                                    stuck.seen(Rollback.cause(failure))
                                            .fix(
                                                    "once the host answers, run the command again: it goes on with this host first")));
        } finally {
            phase = Phase.FAILED;
        }
    }
}
