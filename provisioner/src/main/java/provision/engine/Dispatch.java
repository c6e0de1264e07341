package provision.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.plan.Machine;

/**
 * Chooses the way for each artifact that a host is to get: from the controller, or from a host that has it. It goes by
 * the rates that this run has seen, so no setting has to know the links.
 */
final class Dispatch {
    /** In bytes a second. A controller that delivers more is not worth relieving, unless many hosts share it. With compression, 100 Mbit/s deliver up to 50 MB. */
    private static final double FAST = 60e6;

    private static final int FEW_HOSTS = 4;
    private static final int SENDS_AT_ONCE = 2;
    /** How many hosts keep a copy that has no lasting place. */
    private static final int KEEPERS = 4;
    /** So many passes that fail before any has worked show that the hosts cannot reach each other. */
    private static final int HOPELESS = 4;

    private final LongSupplier nanos;
    private final Map<String, List<Copy>> copies = new HashMap<>();
    private final List<Way> underWay = new ArrayList<>();
    private final List<String> waiting = new ArrayList<>();
    private final List<String> failed = new ArrayList<>();
    private final Set<String> sought = new HashSet<>();
    private double uplinkRate;
    private double peerRate;
    private long uplinkBytes;
    private long uplinkNanos;
    private long countedTo;

    /** The bytes of an artifact on a host. */
    record Copy(Machine host, String path, long size, String sha256) {}

    /**
     * @param from empty for the controller
     * @param keep whether other hosts are likely to want a copy from this one
     * @param limit how long a pass may take before the controller would have been quicker
     */
    record Way(String artifact, String to, Optional<Copy> from, boolean keep, Duration limit) {}

    Dispatch(LongSupplier nanos) {
        this.nanos = nanos;
    }

    /** Whether to ask the cluster's members for it: true once, when passing pays and no copy is known. */
    synchronized boolean shouldSeek(String artifact) {
        return passingPays(1) && copiesOf(artifact).isEmpty() && sought.add(artifact);
    }

    synchronized void found(String artifact, Copy copy) {
        copiesOf(artifact).add(copy);
        notifyAll();
    }

    /**
     * Waits while a copy is on its way to another host, or all that have one are busy. Call {@link #ended} afterwards.
     *
     * @param may whether that host may send it to this one
     * @param hosts how many the run has, which may all want it
     */
    synchronized Way choose(String artifact, long size, String to, Predicate<Machine> may, int hosts)
            throws InterruptedException {
        waiting.add(to);
        try {
            Optional<Way> way = next(artifact, size, to, may, hosts);
            while (way.isEmpty()) {
                wait();
                way = next(artifact, size, to, may, hosts);
            }
            countUplink();
            underWay.add(way.get());
            return way.get();
        } finally {
            waiting.remove(to);
        }
    }

    private Optional<Way> next(String artifact, long size, String to, Predicate<Machine> may, int hosts) {
        long wanting = Stream.concat(waiting.stream(), underWay.stream().map(Way::to))
                .distinct()
                .count();
        int failures = Collections.frequency(failed, to);
        boolean keep = hosts > 1 && passingPays(hosts - 1) && copiesOf(artifact).size() < Math.min(KEEPERS, hosts - 1);
        Optional<Way> upload = Optional.of(new Way(artifact, to, Optional.empty(), keep, Duration.ZERO));
        if (failures > 1 || (uplinkRate > 0 && !passingPays(wanting))) {
            return upload;
        }
        // A firewall that parts workers still lets the control plane through.
        List<Copy> usable = copiesOf(artifact).stream()
                .filter(copy ->
                        may.test(copy.host()) && (failures == 0 || copy.host().is(Role.CONTROL_PLANE)))
                .toList();
        if (usable.isEmpty() || uplinkRate == 0) {
            boolean first = copiesOf(artifact).isEmpty();
            return first && underWay.stream().anyMatch(way -> way.artifact().equals(artifact))
                    ? Optional.empty()
                    : upload;
        }
        // It has one port to take a copy at.
        if (underWay.stream().anyMatch(way -> way.to().equals(to) && way.from().isPresent())) {
            return Optional.empty();
        }
        Duration limit = Duration.ofSeconds(15 + (long) (size * wanting / uplinkRate));
        return usable.stream()
                .min(Comparator.comparingLong(copy -> sends(copy.host())))
                .filter(copy -> sends(copy.host()) < SENDS_AT_ONCE)
                .map(copy -> new Way(artifact, to, Optional.of(copy), keep, limit));
    }

    /** Once false, it stays so. */
    synchronized boolean mayPass(long hosts) {
        return uplinkRate < FAST * Math.max(1, (double) hosts / FEW_HOSTS);
    }

    private boolean passingPays(long hosts) {
        if (uplinkRate == 0 || !mayPass(hosts)) {
            return false;
        }
        return peerRate == 0 ? failed.size() < HOPELESS : peerRate > uplinkRate / hosts;
    }

    private long sends(Machine host) {
        return underWay.stream()
                .flatMap(way -> way.from().stream())
                .filter(copy -> copy.host().name().equals(host.name()))
                .count();
    }

    private List<Copy> copiesOf(String artifact) {
        return copies.computeIfAbsent(artifact, key -> new ArrayList<>());
    }

    /** Adds up the time in which the controller was sending anything. */
    private void countUplink() {
        long now = nanos.getAsLong();
        uplinkNanos += underWay.stream().anyMatch(way -> way.from().isEmpty()) ? now - countedTo : 0;
        countedTo = now;
    }

    /** The best rate counts, since a busy host makes any link look slow. */
    synchronized void uploaded(long bytes) {
        countUplink();
        uplinkBytes += bytes;
        uplinkRate = Math.max(uplinkRate, uplinkBytes * 1e9 / Math.max(1, uplinkNanos));
    }

    synchronized void passed(long bytes, Duration took) {
        peerRate = Math.max(peerRate, bytes * 1e9 / Math.max(1, took.toNanos()));
    }

    synchronized void failed(Way way) {
        failed.add(way.to());
    }

    synchronized void ended(Way way) {
        countUplink();
        underWay.remove(way);
        notifyAll();
    }
}
