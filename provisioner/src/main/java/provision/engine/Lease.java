package provision.engine;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Machine;
import provision.ssh.Connector;
import provision.ssh.Output;
import provision.ssh.Shell;
import provision.ssh.SshTarget;

/**
 * Keeps other runs off the hosts. It stands in for the connector, so that no host is looked at before it is held. Every
 * run connects to the control plane and etcd, so runs with disjoint limits meet there.
 */
final class Lease implements Connector {
    private static final Duration RENEW_EVERY = Claim.TERM.dividedBy(4);
    /** A claim this old has missed its renewals, and is confirmed before any change. */
    private static final Duration DOUBTFUL = Claim.TERM.minus(RENEW_EVERY);

    private static final Duration TIME_TO_RELEASE = Duration.ofSeconds(6);
    private static final int NOT_OURS = 75;

    private final Connector connector;
    private final Reporter reporter;
    private final Brake brake;
    private final Clock clock;
    private final Set<String> central;
    private final Processes processes = Processes.local();
    private final Holder holder;
    private final Map<String, Claim> claims = new ConcurrentHashMap<>();
    private final List<CompletableFuture<?>> keepers = new CopyOnWriteArrayList<>();
    private final List<Finding> losses = new CopyOnWriteArrayList<>();
    private final CountDownLatch closing = new CountDownLatch(1);
    /** A thread for each host, so that neither a frozen one nor the run's own work delays a renewal. */
    private final ExecutorService pool = Executors.newCachedThreadPool(Parallel::daemon);

    Lease(Request request, Connector connector, Reporter reporter, Brake brake, Clock clock) {
        this.connector = connector;
        this.reporter = reporter;
        this.brake = brake;
        this.clock = clock;
        this.holder = Holder.thisRun(processes, request.typed().text(), clock);
        this.central = request.cluster().nodes().stream()
                .filter(node -> node.is(Role.CONTROL_PLANE) || node.is(Role.ETCD))
                .map(Node::name)
                .collect(Collectors.toSet());
    }

    /** @throws Bid.Refused if another run holds one of the hosts */
    @Override
    public Connections connect(List<SshTarget> targets, int forks) {
        return hold(connector.connect(targets, forks));
    }

    /** Logs in without taking the lease. */
    Connections dial(SshTarget target) {
        return connector.connect(List.of(target), 1);
    }

    /** For a host that loses its lease with its memory. */
    void abandon(String host) {
        Optional.ofNullable(claims.remove(host)).ifPresent(Claim::abandon);
    }

    Connections hold(Connections connections) {
        if (Thread.currentThread().isInterrupted()) {
            return connections;
        }
        List<Claim> fresh = new ArrayList<>();
        connections.shells().forEach((host, shell) -> fresh.add(new Claim(host, shell, holder, clock)));
        fresh.sort(Comparator.comparing((Claim claim) -> !central.contains(claim.host()))
                .thenComparing(Claim::host));
        for (Claim claim : fresh) {
            claims.put(claim.host(), claim);
            keepers.add(CompletableFuture.runAsync(() -> keep(claim), pool));
        }
        try {
            List<Finding> findings =
                    new Bid(other -> holder.outlives(other, processes), new Parallel(pool), reporter).place(fresh);
            // A host that has stopped answering is reported here, and not once more by whoever looks at it.
            Map<String, Shell> shells = new LinkedHashMap<>(connections.shells());
            findings.stream()
                    .filter(finding -> finding.id().startsWith("ssh-"))
                    .forEach(finding -> shells.remove(finding.host()));
            return new Connections(
                    shells,
                    Stream.concat(connections.findings().stream(), findings.stream())
                            .toList());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Connections(Map.of(), List.of());
        }
    }

    private void keep(Claim claim) {
        try {
            while (!closing.await(RENEW_EVERY.toMillis(), TimeUnit.MILLISECONDS)) {
                renew(claim, Duration.ZERO);
            }
            claim.release();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Failure unreachable) {
            // It expires, and a run from this controller need not wait even for that.
        }
    }

    /** Returns whether the host could be asked. A host that is away is reported by the task that needs it. */
    private boolean renew(Claim claim, Duration ifOlderThan) {
        try {
            claim.renewIfOlderThan(ifOlderThan)
                    .filter(answer -> !answer.ours() && claim.isTaken())
                    .ifPresent(answer -> lose(claim.host(), answer.other()));
            return true;
        } catch (Failure unreachable) {
            return false;
        }
    }

    private synchronized void lose(String host, Optional<Holder> successor) {
        if (losses.isEmpty()) {
            losses.add(Finding.error("lease-lost", "this run has lost its lock, and changes nothing more")
                    .on(host)
                    .seen(successor
                            .map(other -> "it is now held by " + other.describe())
                            .orElse("it is gone: another run has come and gone, or it was removed"))
                    .fix("keep your machine awake and connected, and run again once the other run has ended"));
        }
        brake.pull();
    }

    /** Why the brake was pulled, if it was for the lease. */
    List<Finding> losses() {
        return List.copyOf(losses);
    }

    /** Makes a change, which the host itself refuses unless its lease is still this run's. */
    Output run(Machine host, Shell shell, Change change, Shell.Input input) {
        confirm();
        Script guarded = Script.of(
                "lease-change",
                holder.token(),
                Holder.oneLine(change.description()),
                change.script().standalone(host.node().binDir()));
        Output output = shell.run(guarded.text(), input, change.limit());
        if (output.status() == NOT_OURS && output.stdout().strip().equals(holder.token())) {
            // The renewal finds out who has it now.
            Optional.ofNullable(claims.get(host.name())).ifPresent(claim -> renew(claim, Duration.ZERO));
            lose(host.name(), Optional.empty());
            throw new Brake.Stopped();
        }
        return output;
    }

    /** After a sleep a worker may still have this run's lease, while another run has had the control plane. */
    private void confirm() {
        List<Claim> meeting = claims.values().stream()
                .filter(claim -> central.contains(claim.host()) && claim.isTaken())
                .toList();
        long confirmed = meeting.stream()
                .filter(claim -> !claim.isOlderThan(DOUBTFUL) || renew(claim, DOUBTFUL))
                .count();
        if (!losses.isEmpty()) {
            throw new Brake.Stopped();
        }
        if (confirmed == 0 && !meeting.isEmpty()) {
            throw new Failure(Finding.error("lease-lost", "the lock could not be renewed, so nothing more is changed")
                    .seen("no control-plane or etcd host has confirmed it for " + DOUBTFUL.toSeconds() + " s")
                    .fix("restore the connection to them, and run again"));
        }
    }

    /** Gives the lease up, even on an interrupted thread. The connections stay open. */
    @Override
    public void close() {
        closing.countDown();
        CompletableFuture.allOf(keepers.toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, TIME_TO_RELEASE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        pool.shutdown();
    }
}
