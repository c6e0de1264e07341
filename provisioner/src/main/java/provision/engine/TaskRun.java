package provision.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Service;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;

/** Carries out one stage's work on one host, or in a dry run says what that would change. */
final class TaskRun {
    private final Run run;
    private final Task task;
    private final Machine host;
    private final Stage stage;
    private final boolean serving;
    private @Nullable Turn turn;
    private boolean onTrial;
    private volatile boolean changed;
    private String note = "";
    private boolean skipped;

    /** @param serving whether the host's instance is in use, so that the stage's gate must open before it is touched */
    TaskRun(Run run, Task task, Stage stage, boolean serving) {
        this.run = run;
        this.task = task;
        this.stage = stage;
        this.host = run.hostOf(task);
        this.serving = serving;
    }

    Result execute() {
        Instant start = run.site().clock().instant();
        run.reporter().emit(new Event.Started(task.stage(), task.host()));
        Result result;
        try {
            perform(stage.describe(run.site(), host));
            Result effect = run.dry() ? Result.WOULD_CHANGE : Result.CHANGED;
            result = changed ? effect : skipped ? Result.SKIPPED : Result.OK;
        } catch (Failure failure) {
            if (Thread.currentThread().isInterrupted()) {
                return Result.FAILED;
            }
            fail(failure);
            result = Result.FAILED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Result.FAILED;
        }
        Duration took = Duration.between(start, run.site().clock().instant());
        run.reporter().emit(new Event.Finished(task.stage(), task.host(), result, took, note));
        return result;
    }

    /** Says why, and takes back what a rolling change has restarted. A second call repeats neither. */
    private void fail(Failure failure) {
        run.reporter().failed(task, failure.findings());
        try {
            new Rollback(run, task, host).undoRestarts();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void perform(Work work) throws InterruptedException {
        for (Step step : work.steps()) {
            if (step instanceof Step.Converge converge) {
                converge(converge.resources());
            } else if (step instanceof Step.Run services) {
                runServices(services.services());
            } else if (step instanceof Step.Expect expect) {
                await(Objects.requireNonNullElse(expect.host(), host), expect.expectation());
            } else if (step instanceof Step.Require require) {
                // In a dry run it may rest on a change that has not been made.
                if (run.planned().isEmpty()) {
                    run.waiter().await(task, host, require.expectation());
                }
            } else if (step instanceof Step.Inspect inspect) {
                inspect(inspect);
            } else if (step instanceof Step.Then then) {

                Observations seen = run.fleet()
                        .confirm(
                                host,
                                then.probes(),
                                answers -> isPassive(then.next().apply(answers)));
                perform(unlessTooEarly(() -> then.next().apply(seen), then.description())
                        .orElse(Work.NONE));
            } else if (step instanceof Step.Act act) {
                act(act);
            } else if (step instanceof Step.Trial trial) {
                trial(trial);
            } else if (step instanceof Step.Piloted piloted) {
                piloted(piloted);
            } else if (step instanceof Step.SaveKubeconfig save) {
                saveKubeconfig(save);
            } else if (step instanceof Step.Skip skip) {
                run.reporter().found(task, run.reporter().waive(skip.findings()));
                note = skip.reason();
                skipped = true;
            }
        }
    }

    /** Whether each of its steps looks at the hosts itself before it changes one. */
    private static boolean isPassive(Work work) {
        return work.steps().stream().noneMatch(step -> step instanceof Step.Act || step instanceof Step.Piloted);
    }

    private void await(Machine place, Expectation expectation) throws InterruptedException {
        if (!run.dry()) {
            run.waiter().await(task, place, expectation);
        }
    }

    private void converge(List<Resource> resources) throws InterruptedException {
        List<Probe<?>> probes = resources.stream()
                .flatMap(resource -> resource.probes().stream())
                .toList();
        if (run.fleet()
                .recallIf(
                        host,
                        probes,
                        answers -> resources.stream()
                                .allMatch(resource -> resource.compare(answers).isEmpty()))
                .isPresent()) {
            return;
        }
        Observations seen = run.fleet().observe(host, probes);
        try (Lanes lanes = new Lanes(this::make)) {
            try {
                for (Resource resource : resources) {
                    for (Change change : unlessTooEarly(() -> resource.compare(seen), "set up " + resource.name())
                            .orElse(List.of())) {
                        admit();
                        if (run.dry()) {
                            make(change);
                        } else {
                            lanes.make(change);
                        }
                    }
                }
            } catch (Failure undescribed) {
                lanes.finish();
                throw undescribed;
            }
            lanes.finish();
        }
    }

    /** In a dry run, what cannot be observed until earlier changes have been made counts as a change itself. */
    private <T> Optional<T> unlessTooEarly(Supplier<T> question, String description) {
        try {
            return Optional.of(question.get());
        } catch (Failure failure) {
            if (run.planned().isEmpty()) {
                throw failure;
            }
            announce(description, "", "");
            return Optional.empty();
        }
    }

    private void apply(Change change) throws InterruptedException {
        admit();
        make(change);
    }

    private void admit() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (turn != null) {
            turn.open();
        }
    }

    private void make(Change change) {
        if (!run.dry()) {
            run.fleet().apply(host, run.gauged(task, host, change));
            run.touched().wrote(task, change.path());
        }
        if (!onTrial) {
            announce(change.description(), change.diff(), change.path());
        }
    }

    private void act(Step.Act act) throws InterruptedException {
        if (!run.dry()) {
            run.fleet().endRecall();
            act.action().perform(new TaskHands(run, task));
        }
        announce(act.description(), "", "");
    }

    private void piloted(Step.Piloted piloted) throws InterruptedException {
        if (run.dry()) {
            perform(piloted.work());
        } else {
            run.pilots().leadOrFollow(piloted.description(), host.name(), () -> perform(piloted.work()));
        }
    }

    private void announce(String description, String diff, String path) {
        changed = true;
        if (run.dry()) {
            run.plan(host, path);
        }
        run.reporter().emit(new Event.Changed(task.stage(), task.host(), description, diff));
    }

    private void runServices(List<Service> services) throws InterruptedException {
        turn = stage.rollout(run.site(), host)
                .filter(rollout -> serving && !run.dry())
                .map(rollout -> new Turn(run, task, host, rollout, services))
                .orElse(null);
        converge(services.stream()
                .flatMap(service -> service.resources(host).stream())
                .toList());
        Restarts restarts = new Restarts(host, services);
        Set<String> planned = run.planned().getOrDefault(host.name(), Set.of());
        Restarts.Plan plan = restarts.plan(
                run.fleet()
                        .confirm(
                                host,
                                restarts.probes(),
                                seen -> restarts.plan(seen, planned).changes().isEmpty()),
                planned);
        plan.restarting().forEach(service -> run.vigil().forget(new Diagnosis.Suspect(host, service.name())));
        if (turn == null || plan.restarting().isEmpty()) {
            restart(restarts, plan);
            return;
        }
        turn.restarting(plan.restarting());
        String names = plan.restarting().stream().map(Service::name).collect(Collectors.joining(", "));
        run.fleet().whole("restart " + names + " on " + host.name(), () -> {
            try {
                restart(restarts, plan);
            } catch (Failure failure) {
                fail(failure);
                throw failure;
            }
        });
    }

    private void restart(Restarts restarts, Restarts.Plan plan) throws InterruptedException {
        for (Change change : plan.changes()) {
            apply(change);
        }
        turn = null;
        if (run.dry()) {
            return;
        }
        for (Service service : restarts.services()) {
            await(host, service.ready());
            await(host, restarts.runsAsDescribed(service));
            if (plan.restarting().contains(service)) {
                run.fleet().apply(host, restarts.stamp(service));
            }
            Optional.ofNullable(service.ready().diagnosis())
                    .ifPresent(diagnosis -> run.vigil().vouch(task, diagnosis));
        }
    }

    private void inspect(Step.Inspect inspect) {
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

    private void trial(Step.Trial trial) throws InterruptedException {
        List<Machine> hosts = run.site().targeted();
        Probe<String> verified = HostRecord.verified();
        if (!run.request().named()
                && run.planned().isEmpty()
                && hosts.stream()
                        .allMatch(each -> run.fleet()
                                .recall(each, List.of(verified))
                                .get(verified)
                                .value()
                                .isPresent())) {
            note = "nothing has changed since it last passed";
            return;
        }
        if (run.dry()) {
            announce(trial.description(), "", "");
            return;
        }
        run.fleet().endRecall();
        onTrial = true;
        try {
            apply(trial.cleanUp());
            perform(trial.work());
        } catch (Failure failure) {
            cleanUpAfterFailure(trial);
            throw failure;
        }
        apply(trial.cleanUp());
        // Traffic among some of the hosts proves nothing of the rest, so only a whole run counts.
        recordTrial(hosts.size() == run.site().cluster().nodes().size() ? "passed" : "partly");
        onTrial = false;
    }

    private void recordTrial(String outcome) {
        for (Machine each : run.site().targeted()) {
            run.fleet().apply(each, Change.of("record how verify ended", Script.of("write-verified", outcome)));
        }
    }

    private void cleanUpAfterFailure(Step.Trial trial) {
        try {
            recordTrial("failed");
            run.fleet().apply(host, trial.cleanUp());
        } catch (Failure alsoFailed) {
            note = "could not " + trial.cleanUp().description() + "; the next run does";
        }
    }

    private void saveKubeconfig(Step.SaveKubeconfig save) {
        if (run.dry()) {
            return;
        }
        synchronized (run.store()) {
            Optional<Secret> held = run.store().readKubeconfig();
            Secret wanted = save.update().apply(held);
            if (!held.equals(Optional.of(wanted))) {
                run.store().writeKubeconfig(wanted);
            }
        }
    }
}
