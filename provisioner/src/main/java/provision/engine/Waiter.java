package provision.engine;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Machine;

/** Polls an expectation, at the event if it can. It never just times out: it ends when a service dies, and says what it last saw. */
record Waiter(Fleet fleet, ServiceWatcher watcher, Reporter reporter, Clock clock, Semaphore watches) {
    private static final Duration LOOK_AROUND = Duration.ofSeconds(2);
    private static final Duration USUAL = Duration.ofSeconds(5);
    private static final Duration SPEAK_UP = Duration.ofSeconds(10);
    /** A pod that was stuck before this run began gets this long to notice that the cause is gone. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    void await(Task task, Machine host, Expectation expectation) throws InterruptedException {
        Diagnosis diagnosis = expectation.diagnosis();

        Instant start = clock.instant();
        Instant nextLook = start.plus(LOOK_AROUND);
        Instant nextWord = start.plus(SPEAK_UP);
        Recurrence recurrence = new Recurrence();
        while (true) {
            Instant asked = clock.instant();
            List<Probe<?>> probes = probes(expectation, Duration.between(start, asked));
            Observations seen = fleet.confirm(host, probes, answers -> holds(expectation, answers));
            List<Finding> findings = reporter.waive(expectation.judge().apply(seen));
            if (diagnosis != null
                    && watcher.failed(task, diagnosis, seen.get(ServiceWatcher.state(diagnosis.subject())), reporter)) {
                throw new Failure(watcher.explain(diagnosis, List.of()));
            }
            if (findings.stream().noneMatch(Finding::blocks)) {
                reporter.found(task, findings);
                return;
            }
            Instant now = clock.instant();
            Duration waited = Duration.between(start, now);
            boolean over = waited.compareTo(expectation.patience()) >= 0
                    || (waited.compareTo(GRACE) >= 0 && expectation.hopeless().test(seen));
            over = over
                    || watcher.inquiry().cause(recurrence.in(findings), host).isPresent();
            if (diagnosis != null && now.isAfter(nextLook)) {
                over |= watcher.upstreamDied(diagnosis);
                nextLook = now.plus(LOOK_AROUND);
            }
            if (over) {
                throw new Failure(diagnosis == null ? findings : watcher.explain(diagnosis, findings));
            }
            if (now.isAfter(nextWord)) {
                String last = findings.get(0)
                        .evidence()
                        .lines()
                        .findFirst()
                        .orElse(findings.get(0).message());
                reporter.emit(new Event.Waiting(task.stage(), task.host(), expectation.what() + ": " + last, waited));
                nextWord = now.plus(SPEAK_UP);
            }
            if (awaited(host, Awaited.after(expectation, seen))) {
                continue;
            }
            // Polling competes with the daemon for a small host's processors: so less as the wait, or a poll, grows.
            Thread.sleep(Math.min(
                    1000,
                    Math.max(
                            100 + waited.toMillis() / 10,
                            Duration.between(asked, now).toMillis())));
        }
    }

    private boolean awaited(Machine host, Optional<Probe<?>> event) {
        if (event.isEmpty() || (event.get().onApi() && !watches.tryAcquire())) {
            return false;
        }
        try {
            fleet.ask(host, event.get());
        } finally {
            watches.release(event.get().onApi() ? 1 : 0);
        }
        return true;
    }

    /** What a poll asks, this far into the wait. */
    static List<Probe<?>> probes(Expectation expectation, Duration waited) {
        Diagnosis diagnosis = expectation.diagnosis();
        List<Probe<?>> probes = new ArrayList<>(expectation.probes());
        if (waited.compareTo(USUAL) < 0 && expectation.patience().compareTo(SPEAK_UP) > 0) {
            probes.removeAll(expectation.evidence());
        }
        if (diagnosis != null) {
            probes.add(ServiceWatcher.state(diagnosis.subject()));
        }
        return probes;
    }

    private boolean holds(Expectation expectation, Observations seen) {
        Diagnosis diagnosis = expectation.diagnosis();
        return reporter.waive(expectation.judge().apply(seen)).stream().noneMatch(Finding::blocks)
                && (diagnosis == null
                        || !watcher.died(diagnosis.subject(), seen.get(ServiceWatcher.state(diagnosis.subject()))));
    }
}
