package provision.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;

/** Carries out one stage's work on one host, or in a dry run says what that would change. */
final class TaskRun implements Step.Visitor {
    private final Run run;
    private final Task task;
    private final Machine host;
    private final Stage stage;
    private final boolean serving;
    private final NodeQueue nodes;
    private final List<Work> afterwards = new ArrayList<>();
    private TaskChanges changes;
    private boolean started;
    private boolean left;
    private String note = "";
    private boolean skipped;

    /** @param serving whether the host's instance is in use, so that the stage's gate must open before it is touched */
    TaskRun(Run run, Task task, Stage stage, boolean serving, NodeQueue nodes) {
        this.nodes = nodes;
        this.run = run;
        this.task = task;
        this.stage = stage;
        this.host = run.hostOf(task);
        this.serving = serving;
        this.changes = new TaskChanges(run, task, host, true, this::enterTurn);
    }

    /** Empty if it must wait for its node's turn. It is then executed again, from its start. */
    Optional<Result> execute() {
        Instant start = run.site().clock().instant();
        if (!started) {
            run.reporter().emit(new Event.Started(task.stage(), task.host()));
        }
        started = true;
        Result result;
        try {
            afterwards.clear();
            nodes.resume(task, this::perform);
            perform(stage.describe(run.site(), host));
            nodes.leave(task, this::perform);
            left = true;
            for (Work work : afterwards) {
                perform(work);
            }
            Result effect = run.dry() ? Result.WOULD_CHANGE : Result.CHANGED;
            result = changes.changed() ? effect : skipped ? Result.SKIPPED : Result.OK;
        } catch (NodeQueue.PutOff untilItsTurn) {
            changes.startOver();
            return Optional.empty();
        } catch (Failure failure) {
            if (Thread.currentThread().isInterrupted()) {
                return Optional.of(Result.FAILED);
            }
            fail(failure);
            result = Result.FAILED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of(Result.FAILED);
        }
        Duration took = Duration.between(start, run.site().clock().instant());
        run.reporter().emit(new Event.Finished(task.stage(), task.host(), result, took, note));
        return Optional.of(result);
    }

    private void enterTurn(String change) throws InterruptedException {
        if (!left) {
            nodes.enter(task, change, this::perform);
        }
    }

    /** Notes an interruption of service, for the end of a dry run. */
    private void disturb(String what) {
        nodes.openTurn(task)
                .ifPresentOrElse(turn -> turn.note(what), () -> run.sequence().add(task, host.name(), what));
    }

    /** Says why, and takes back what a rolling change has restarted. A second call repeats neither. */
    private void fail(Failure failure) {
        run.reporter().failed(task, run.watcher().inquiry().named(failure.findings(), host));
        try {
            new Rollback(run, task, host).undoRestarts();
            if (!left) {
                nodes.takeBack(task, this::perform);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void perform(Work work) throws InterruptedException {
        for (Step step : work.steps()) {
            step.accept(this);
        }
    }

    @Override
    public void converge(Step.Converge step) throws InterruptedException {
        changes.converge(step.resources(), TaskChanges.Gate.OPEN);
    }

    @Override
    public void run(Step.Run step) throws InterruptedException {
        Optional<RolloutGate> gate = stage.rollout(run.site(), host)
                .filter(rollout -> serving && !run.dry())
                .map(rollout -> new RolloutGate(run, task, host, rollout, step.services()));
        new ServiceStart(run, task, host, changes, gate, this::disturb).perform(step, this::fail);
    }

    /** A dry run checks conditions too, until one may rest on a change that has not been made. */
    @Override
    public void expect(Step.Expect step) throws InterruptedException {
        boolean due =
                switch (step.when()) {
                    case ALWAYS -> !run.dry();
                    case RUN -> run.planned().isEmpty();
                    case STATUS -> false;
                };
        if (due) {
            run.waiter().await(task, Objects.requireNonNullElse(step.host(), host), step.expectation());
        }
    }

    @Override
    public void then(Step.Then step) throws InterruptedException {
        Observations seen = run.fleet()
                .confirm(host, step.probes(), answers -> isPassive(step.next().apply(answers)));
        perform(changes.unlessTooEarly(() -> step.next().apply(seen), step.description())
                .orElse(Work.NONE));
    }

    @Override
    public void skip(Step.Skip step) {
        run.reporter().found(task, run.reporter().waive(step.findings()));
        note = step.reason();
        skipped = true;
    }

    /** Whether each of its steps looks at the hosts itself before it changes one. */
    private static boolean isPassive(Work work) {
        return work.steps().stream().noneMatch(step -> step instanceof Step.Act);
    }

    @Override
    public void act(Step.Act act) throws InterruptedException {
        if (act.description().isEmpty()) {
            if (!run.dry()) {
                act.action().perform(new TaskActionContext(run, task));
            }
            return;
        }
        enterTurn(act.description());
        if (act.disturbs()) {
            disturb(act.description());
        }
        if (!run.dry()) {
            run.fleet().endRecall();
            act.action().perform(new TaskActionContext(run, task));
        }
        changes.announce(act.description(), "", "");
    }

    @Override
    public void afterwards(Step.Afterwards step) {
        afterwards.add(step.work());
    }

    @Override
    public void inspect(Step.Inspect inspect) {
        // In a dry run, what it would ask may not be on the host yet.
        if (run.planned().containsKey(host.name())) {
            return;
        }
        List<Finding> findings = run.reporter()
                .waive(inspect.inspection().apply(probes -> run.fleet().recall(host, probes)));
        if (findings.stream().anyMatch(Finding::blocks)) {
            throw new Failure(findings);
        }
        run.reporter().found(task, findings);
    }

    @Override
    public void trial(Step.Trial trial) throws InterruptedException {
        List<Machine> hosts = run.site().targeted();
        Probe<String> verified = HostRecord.verified();
        if (!run.request().named()
                && run.planned().isEmpty()
                && hosts.stream()
                        .allMatch(each -> run.fleet()
                                .recall(each, List.of(verified))
                                .get(verified)
                                .isPresent())) {
            note = "nothing has changed since it last passed";
            return;
        }
        // Test pods leave nothing behind, so by themselves they are no change.
        if (run.dry() && run.planned().isEmpty()) {
            note = "would " + trial.description();
            return;
        }
        if (run.dry()) {
            changes.announce(trial.description(), "", "");
            return;
        }
        run.fleet().endRecall();
        TaskChanges lasting = changes;
        changes = new TaskChanges(run, task, host, false, change -> {});
        try {
            changes.apply(trial.cleanUp(), TaskChanges.Gate.OPEN);
            perform(trial.work());
        } catch (Failure failure) {
            cleanUpAfterFailure(trial);
            throw failure;
        }
        changes.apply(trial.cleanUp(), TaskChanges.Gate.OPEN);
        changes = lasting;
        // Traffic among some of the hosts proves nothing of the rest, so only a whole run counts.
        recordTrial(hosts.size() == run.site().cluster().nodes().size() ? "passed" : "partly");
    }

    private void recordTrial(String outcome) throws InterruptedException {
        Change note = Change.of("record how " + task.stage() + " ended", Script.of("write-verified", outcome));
        Parallel parallel = Parallel.of(run.request().forks());
        try {
            parallel.map(run.site().targeted(), each -> {
                run.fleet().apply(each, note);
                return note;
            });
        } finally {
            parallel.pool().shutdownNow();
        }
    }

    private void cleanUpAfterFailure(Step.Trial trial) throws InterruptedException {
        try {
            recordTrial("failed");
            run.fleet().apply(host, trial.cleanUp());
        } catch (Failure alsoFailed) {
            note = "could not " + trial.cleanUp().description() + "; the next run does";
        }
    }

    @Override
    public void saveKubeconfig(Step.SaveKubeconfig save) throws InterruptedException {
        if (run.dry()) {
            return;
        }
        synchronized (run.store()) {
            Optional<Secret> held = run.store().readKubeconfig();
            Secret wanted = save.update()
                    .apply(
                            held,
                            System.getProperty("user.name") + "@"
                                    + Processes.local().hostName(),
                            new TaskActionContext(run, task));
            if (!held.equals(Optional.of(wanted))) {
                run.store().writeKubeconfig(wanted);
                // For a command that changes no host, this is what it has to show.
                if (!run.request().procedure().changesHosts()) {
                    changes.announce("write the admin kubeconfig", "", "");
                }
            }
        }
    }
}
