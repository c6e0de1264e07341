package provision.engine;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.ssh.Connector;

/** What governs one run from outside its tasks. Closing it brings the run to rest, and gives the hosts up. */
record RunScope(
        Request request,
        Parallel parallel,
        Absences absences,
        Reporter reporter,
        Brake brake,
        @Nullable Lease lease,
        Clock clock)
        implements AutoCloseable {
    private static final Duration TIME_TO_UNWIND = Duration.ofSeconds(1);
    private static final Duration SPEAK_UP = Duration.ofSeconds(10);

    static RunScope open(Request request, Connector connector, Clock clock, Consumer<Event> listener) {
        // New etcd members wait for each other, so they must all fit in the pool.
        Parallel parallel = Parallel.of(
                Math.max(request.forks(), request.cluster().with(Role.ETCD).size()));
        Absences absences = new Absences(request, listener);
        Reporter reporter = new Reporter(absences, request.waivers());
        Brake brake = new Brake();
        Lease lease =
                request.mode() == Request.Mode.APPLY && request.procedure().changesHosts()
                        ? new Lease(request, connector, reporter, brake, clock)
                        : null;
        return new RunScope(request, parallel, absences, reporter, brake, lease, clock);
    }

    Outcome held(String stage, List<Finding> findings) {
        reporter.found(
                new Task(stage, null),
                findings.stream()
                        .map(finding -> finding.then(request.typed().command()))
                        .toList());
        return Outcome.HELD;
    }

    @Override
    public void close() {
        halt(parallel.pool());
        if (lease != null) {
            lease.close();
        }
    }

    /** Lets no change begin, waits for those that have, and only then interrupts whatever is still looking or waiting. */
    private void halt(ExecutorService pool) {
        brake.pull();
        pool.shutdown();
        boolean interrupted = Thread.interrupted();
        Instant start = clock.instant();
        Duration patience = TIME_TO_UNWIND;
        while (true) {
            try {
                List<String> going = brake.awaitRest(patience);
                if (going.isEmpty()) {
                    pool.awaitTermination(TIME_TO_UNWIND.toMillis(), TimeUnit.MILLISECONDS);
                    break;
                }
                Duration waited = Duration.between(start, clock.instant());
                going.forEach(what -> reporter.emit(new Event.Waiting("stop", null, "to " + what, waited)));
                patience = SPEAK_UP;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        pool.shutdownNow();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
