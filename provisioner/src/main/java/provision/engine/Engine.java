package provision.engine;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.ssh.Connector;

/** Runs a request: preflight everywhere, and only then the stages. */
public final class Engine {
    private static final String PREFLIGHT = "preflight";
    private static final String LEASE = "lease";
    private static final Duration TIME_TO_UNWIND = Duration.ofSeconds(1);
    private static final Duration SPEAK_UP = Duration.ofSeconds(10);

    private final Connector connector;
    private final Supplies supplies;
    private final KubeconfigStore store;
    private final Clock clock;
    private final Consumer<Event> listener;

    public Engine(
            Connector connector, Supplies supplies, KubeconfigStore store, Clock clock, Consumer<Event> listener) {
        this.connector = connector;
        this.supplies = supplies;
        this.store = store;
        this.clock = clock;
        this.listener = listener;
    }

    public Outcome run(Request request) {
        // New etcd members wait for each other, so they must all fit in the pool.
        int threads =
                Math.max(request.forks(), request.cluster().with(Role.ETCD).size());
        Parallel parallel = new Parallel(pool(threads));
        Absences absences = new Absences(request, listener);
        Reporter reporter = new Reporter(absences, request.waivers());
        Brake brake = new Brake();
        Lease lease =
                request.mode() == Request.Mode.APPLY && request.procedure().changesHosts()
                        ? new Lease(request, connector, reporter, brake, clock)
                        : null;
        try {
            return run(request, reporter, parallel, new Controls(absences, brake, lease));
        } catch (InterruptedException e) {
            return Outcome.INTERRUPTED;
        } catch (Bid.Refused refused) {
            return held(request, reporter, PREFLIGHT, refused.findings());
        } catch (Brake.Stopped stopped) {
            return held(request, reporter, LEASE, Objects.requireNonNull(lease).losses());
        } finally {
            halt(brake, parallel.pool(), reporter);
            if (lease != null) {
                lease.close();
            }
        }
    }

    private static Outcome held(Request request, Reporter reporter, String stage, List<Finding> findings) {
        reporter.found(
                new Task(stage, null),
                findings.stream()
                        .map(finding -> finding.then(request.typed().command()))
                        .toList());
        return Outcome.HELD;
    }

    /** What governs one run from outside its tasks. */
    private record Controls(
            Absences absences, Brake brake, @Nullable Lease lease) {}

    /** Lets no change begin, waits for those that have, and only then interrupts whatever is still looking or waiting. */
    private void halt(Brake brake, ExecutorService pool, Reporter reporter) {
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

    /** Obtains what the hosts need, and changes none. With architectures given, it connects to none either. */
    public static Stock stock(
            Request request,
            List<String> architectures,
            Connector connector,
            Supplies supplies,
            Clock clock,
            Consumer<Event> listener)
            throws InterruptedException {
        Reporter reporter = new Reporter(listener, request.waivers());
        Making making = new Making(supplies, reporter, clock);
        if (!architectures.isEmpty()) {
            return making.complete(() -> supplies.forArchitectures(request, architectures, reporter));
        }
        Parallel parallel = new Parallel(pool(request.forks()));
        try {
            Survey survey = Survey.take(request, connector, supplies.local(), parallel, clock, reporter);
            return making.complete(() -> supplies.forInventory(request, survey, reporter, parallel));
        } finally {
            parallel.pool().shutdownNow();
        }
    }

    private static ExecutorService pool(int threads) {
        return Executors.newFixedThreadPool(threads, Parallel::daemon);
    }

    private Outcome run(Request request, Reporter reporter, Parallel parallel, Controls controls)
            throws InterruptedException {
        Instant start = clock.instant();
        if (request.mode() == Request.Mode.STATUS) {
            return status(request, reporter, parallel);
        }
        request.hosts().forEach(host -> reporter.emit(new Event.Started(PREFLIGHT, host)));
        Connector way = controls.lease() == null ? connector : controls.lease();
        Survey survey = Survey.take(request, way, supplies.local(), parallel, clock, reporter)
                .beyondLimit(request, connector, store.clusterId(), parallel, reporter)
                .seenBy(request.procedure());
        Stock stock = supplies.forSite(request, survey, reporter, parallel);
        Site site = survey.site().using(stock.artifacts());
        Fleet fleet = new Fleet(site, survey.shells(), controls.brake(), controls.lease(), reporter::emit);
        Graph graph = new Graph(
                request.on(site.targeted().stream().map(Machine::name).collect(Collectors.toSet())), site.cluster());

        List<Finding> findings = new ArrayList<>(reporter.waive(request.inventoryFindings()));
        findings.addAll(survey.findings());
        findings.addAll(stock.findings());
        Lookahead lookahead = Lookahead.begin(request, site, fleet);
        findings.addAll(reporter.waive(new Preflight(site, fleet, parallel).run(request.preflight())));
        Making making = new Making(supplies, reporter, clock);
        site = site.using(making.foresee(stock.artifacts()));
        Map<Task, List<Task>> turns = Map.of();
        if (findings.stream().noneMatch(Finding::blocks)) {
            try {
                findings.addAll(reporter.waive(new Prerequisites(site, fleet, graph).check(parallel)));
                if (findings.stream().noneMatch(Finding::blocks) && !making.isPending()) {
                    lookahead.run(site, graph, parallel);
                } else {
                    fleet.endRecall();
                }
                turns = request.mode() == Request.Mode.APPLY ? new Turns(site, fleet, graph).observe(parallel) : turns;
            } catch (Failure failure) {
                findings.addAll(failure.findings());
            }
        }
        if (request.mode() == Request.Mode.APPLY
                && !request.offline()
                && making.isPending()
                && findings.stream().noneMatch(Finding::blocks)) {
            List<Finding> built = making.run();
            if (built.stream().noneMatch(Finding::blocks)) {
                // The new binaries are yet to be judged, and a build takes long enough for the hosts to have changed.
                reporter.found(new Task(PREFLIGHT, null), built);
                return run(request, reporter, parallel, controls);
            }
            findings = Making.merge(findings, built);
        }
        if (Thread.interrupted()) {
            return Outcome.INTERRUPTED;
        }
        controls.absences().foresee(site, findings);
        reporter.found(new Task(PREFLIGHT, null), findings);
        for (String host : request.hosts()) {
            boolean failed = findings.stream()
                    .anyMatch(finding -> finding.blocks() && (finding.host() == null || host.equals(finding.host())));
            Duration took = Duration.between(start, clock.instant());
            reporter.emit(new Event.Finished(PREFLIGHT, host, failed ? Result.FAILED : Result.OK, took, ""));
        }
        if (findings.stream().anyMatch(Finding::blocks)) {
            return Outcome.REFUSED;
        }
        if (request.mode() == Request.Mode.PREFLIGHT) {
            return Outcome.DONE;
        }
        if (request.mode() == Request.Mode.APPLY) {
            if (!Consent.given(request, site, findings)) {
                return Thread.interrupted() ? Outcome.INTERRUPTED : Outcome.DECLINED;
            }
            if (request.procedure().founds() || !site.members().isEmpty()) {
                store.rememberCluster(site.clusterId());
            }
        }
        Run run = Run.begin(request, site, fleet, reporter, store);
        return stages(run, graph, turns, parallel, controls.brake());
    }

    /** A host that is away makes the cluster unhealthy, and the others are still looked at. */
    private Outcome status(Request request, Reporter reporter, Parallel parallel) throws InterruptedException {
        Survey survey = Survey.take(request, connector, supplies.local(), parallel, clock, reporter);
        Stock stock = supplies.forSite(request, survey, reporter, parallel);
        Site site = survey.site().using(new Making(supplies, reporter, clock).foresee(stock.artifacts()));
        List<Finding> findings = new ArrayList<>(reporter.waive(request.inventoryFindings()));
        findings.addAll(survey.findings());
        findings.addAll(stock.findings());
        Fleet fleet = new Fleet(site, survey.shells(), new Brake(), null, reporter::emit);
        findings.addAll(reporter.waive(new Preflight(site, fleet, parallel)
                .run(request.preflight().stream().filter(Check::inStatus).toList())));
        reporter.found(
                new Task(PREFLIGHT, null),
                findings.stream()
                        .map(finding -> finding.then() == null ? finding.then("provision status") : finding)
                        .toList());
        // Without the cluster's keys, every certificate would look wrong.
        boolean keysKnown = !site.with(Role.CONTROL_PLANE).isEmpty()
                && survey.findings().stream()
                        .noneMatch(finding -> finding.blocks()
                                && (finding.host() == null || site.machines().containsKey(finding.host())));
        if (!keysKnown) {
            return Outcome.FAILED;
        }
        Run run = Run.begin(request, site, fleet, reporter, store);
        Graph graph = new Graph(request, site.cluster());
        reporter.emit(new Event.Planned(List.copyOf(graph.selected())));
        boolean passes = new Audit(run, graph, parallel).passes();
        return passes && findings.stream().noneMatch(Finding::blocks) ? Outcome.DONE : Outcome.FAILED;
    }

    private static Outcome stages(Run run, Graph graph, Map<Task, List<Task>> turns, Parallel parallel, Brake brake)
            throws InterruptedException {
        run.reporter().emit(new Event.Planned(List.copyOf(graph.selected())));
        Map<Task, Result> results = new Scheduler(graph, turns, run.reporter()).run(parallel.pool(), task -> {
            brake.check();
            return new TaskRun(run, task, graph.stage(task), turns.containsKey(task)).execute();
        });
        Set<Task> died = new LastLook(run).died(results, parallel);
        Rollback.conclude(run, results, turns.keySet(), died, parallel);
        return died.isEmpty() && !results.containsValue(Result.FAILED) ? Outcome.DONE : Outcome.FAILED;
    }
}
