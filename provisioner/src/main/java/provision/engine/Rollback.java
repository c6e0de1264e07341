package provision.engine;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Previous;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.kube.Version;
import provision.plan.Change;
import provision.plan.Diagnosis;
import provision.plan.Machine;
import provision.plan.Service;

/** Takes a rolling change back on a host where it failed, or which it never came to. */
record Rollback(Run run, Task task, Machine host) {
    /**
     * Ends a run's rolling changes. Where one halted, the waiting hosts have new binaries under old processes, and a
     * reboot would start the very thing that failed.
     *
     * @param rolling whether a task is that of a host which was serving
     * @param died the tasks that passed, and whose service died afterwards
     */
    static void conclude(Run run, Map<Task, Result> results, Predicate<Task> rolling, Set<Task> died, Parallel parallel)
            throws InterruptedException {
        if (run.dry()) {
            return;
        }
        Set<Task> touched = run.ledger().tasks();
        for (Task task : results.keySet()) {
            if (died.contains(task) && touched.contains(task)) {
                new Rollback(run, task, run.hostOf(task)).undoRestarts();
            }
        }
        Map<String, Task> halted = results.keySet().stream()
                .filter(task -> task.host() != null && rolling.test(task))
                .filter(task -> results.get(task) == Result.FAILED || results.get(task) == Result.BLOCKED)
                .sorted(Comparator.comparing(Task::stage).reversed())
                .collect(Collectors.toMap(task -> run.hostOf(task).name(), task -> task, (first, later) -> first));
        parallel.map(halted.values(), task -> new Rollback(run, task, run.hostOf(task)).undoWaiting());
        parallel.map(run.ledger().outlived(), host -> forget(run, host));
    }

    /** Copies that stay only take up space, until the next change. */
    private static boolean forget(Run run, Machine host) {
        try {
            run.fleet().apply(host, Change.of("drop the previous files", Previous.forgetOutlived()));
            return true;
        } catch (Failure lost) {
            return false;
        }
    }

    /** Gives the services that the task restarted their previous files, and sees them healthy with those. */
    void undoRestarts() throws InterruptedException {
        for (RollbackLedger.Restart restart : run.ledger().take(task)) {
            Service service = restart.service();
            try {
                Optional<Previous> kept = previous(service.name());
                if (kept.isPresent()) {
                    run.fleet()
                            .whole(
                                    "take " + service.name() + " back on " + host.name(),
                                    () -> undo(restart, kept.get()));
                }
            } catch (Failure failure) {
                if (Thread.currentThread().isInterrupted()) {
                    return;
                }
                report(failed(service.name(), failure));
            }
        }
    }

    private void undo(RollbackLedger.Restart restart, Previous kept) throws InterruptedException {
        Service service = restart.service();
        String name = service.name();
        if (!kept.undisturbed() && migrates(kept)) {
            report(unsafe(name, kept));
            return;
        }
        // The check may have failed because another member died, and then this one is needed as it is.
        if (!kept.undisturbed() && restart.gate().isPresent()) {
            run.waiter().await(task, host, restart.gate().get());
        }
        putBack(name, kept);
        if (!kept.undisturbed()) {
            run.watcher().forget(new Diagnosis.Suspect(host, name));
            apply(Change.of("restart " + name, host.init().restart(List.of(name))));
        }
        run.waiter().await(task, host, service.ready());
        restamp(name);
        report(Finding.warning("rolled-back", name + " has its previous files back and is healthy; the rollout halted")
                .seen(Previous.describe(kept.files(), kept.edited()))
                .fix("fix what failed, then run the command again; `up --dry-run` shows what is still to change"));
    }

    private boolean undoWaiting() {
        try {
            for (String name : new TreeSet<>(host.facts().served())) {
                Optional<Previous> kept = previous(name).filter(files -> files.undisturbed() && !files.outlived());
                if (kept.isPresent()) {
                    putBack(name, kept.get());
                    restamp(name);
                }
            }
            return true;
        } catch (Failure failure) {
            if (run.ledger().wroteOn(host)) {
                report(Finding.warning(
                                "rollback-failed",
                                "the host may keep new files that its services have not started with")
                        .seen(cause(failure))
                        .fix("do not reboot it until the command has run again, with the cause of the halt fixed"));
            }
            return false;
        }
    }

    /** A version that cannot be read may be any. */
    static boolean migrates(Previous kept) {
        Optional<Version> was = Version.find(kept.was());
        Optional<Version> is = Version.find(kept.is());
        return !kept.was().equals(kept.is())
                && !(was.isPresent() && is.isPresent() && was.get().sameMinor(is.get()));
    }

    private Optional<Previous> previous(String service) {
        Probe<ServiceState> state = host.init().state(service);
        long pid = run.fleet()
                .ask(host, state)
                .known(service)
                .map(ServiceState::pid)
                .orElse(0L);
        Probe<Previous> kept = Previous.probe(service, pid);
        return run.fleet().ask(host, kept).known("the previous files of " + service);
    }

    private void putBack(String service, Previous kept) {
        apply(Change.of("put back " + String.join(", ", kept.files()), Previous.putBack(service)));
        blockWriters(kept.files());
    }

    /** The earlier stages that wrote these files are then still to do, and the journal must not say otherwise. */
    void blockWriters(List<String> files) {
        for (Task writer : run.ledger().takeWriters(task, files)) {
            String reason = "taken back, as " + task.stage() + " did not pass";
            run.reporter()
                    .emit(new Event.Finished(writer.stage(), writer.host(), Result.BLOCKED, Duration.ZERO, reason));
        }
    }

    private void restamp(String service) {
        run.fleet().apply(host, Change.of("record that " + service + " is as before", Previous.restamp(service)));
    }

    private void apply(Change change) {
        run.fleet().apply(host, change);
        run.reporter().emit(new Event.Changed(task.stage(), task.host(), change.description(), ""));
    }

    private void report(Finding finding) {
        run.reporter().found(task, List.of(finding));
    }

    private Finding unsafe(String service, Previous kept) {
        return Finding.error(
                        "rollback-unsafe",
                        service + " was not taken back: another minor version may have rewritten its data")
                .seen("before: " + kept.was() + "\nnow:    " + kept.is() + "\nthe rollout halted here")
                .fix("fix what failed, then run the command again to go forward; the way back is `provision restore`,"
                        + " with a backup from before the change");
    }

    private Finding failed(String service, Failure failure) {
        return Finding.error(
                        "rollback-failed", service + " could not be brought back to health with its previous files")
                .seen(cause(failure))
                .fix("the cause may lie outside the change; read `"
                        + host.init().logCommand(service) + "`");
    }

    static String cause(Failure failure) {
        Finding first = failure.findings().get(0);
        return (first.message() + "\n" + first.evidence()).strip();
    }
}
