package provision.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Batch;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Site;
import provision.ssh.Output;
import provision.ssh.Shell;

/** The hosts of a run: looks at them and changes them. */
final class Fleet {

    /** Each takes up one of the control plane's shells, so further waits poll. */
    private static final int WATCHES = 3;

    private final Map<String, Shell> shells;
    private final List<Machine> controlPlane;
    private final int etcdMembers;
    private final Brake brake;
    private final @Nullable Lease lease;
    private final Consumer<Event> listener;
    private volatile @Nullable ProbeCache recall;
    private final Set<String> lost = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Machine> answering = new AtomicReference<>();

    private final Semaphore watches = new Semaphore(WATCHES);

    /** Steps that must not be cut apart. */
    @FunctionalInterface
    interface Section {
        void run() throws InterruptedException;
    }

    /** @param lease null for a run that keeps no other out */
    Fleet(Site site, Map<String, Shell> shells, Brake brake, @Nullable Lease lease, Consumer<Event> listener) {
        this.listener = listener;
        this.brake = brake;
        this.lease = lease;
        this.shells = new ConcurrentHashMap<>(shells);
        this.controlPlane = site.with(Role.CONTROL_PLANE);
        this.etcdMembers = site.cluster().with(Role.ETCD).size();
    }

    /** The control-plane host whose apiserver answered last, unless it has gone away since. */
    Machine apiHost() {
        return Stream.concat(Stream.ofNullable(answering.get()), controlPlane.stream())
                .filter(host -> !lost.contains(host.name()))
                .findFirst()
                .orElseGet(() -> controlPlane.get(0));
    }

    Semaphore watches() {
        return watches;
    }

    ProbeCache beginRecall() {
        ProbeCache fresh = new ProbeCache();
        recall = fresh;
        return fresh;
    }

    void endRecall() {
        recall = null;
    }

    /** Like {@link #observe}, but answers may be those of a moment ago. Nothing may be changed or blamed on them. */
    Observations recall(Machine host, List<? extends Probe<?>> probes) {
        brake.check();
        ProbeCache known = recall;
        return known == null ? observe(host, probes) : known.observe(host, probes, open -> observe(host, open));
    }

    /** The recalled answers, if they show that all is well. If they do not, nothing is recalled from then on. */
    Optional<Observations> recallIf(Machine host, List<? extends Probe<?>> probes, Predicate<Observations> allIsWell) {
        if (recall == null) {
            return Optional.empty();
        }
        Observations seen = recall(host, probes);
        try {
            if (allIsWell.test(seen)) {
                return Optional.of(seen);
            }
        } catch (Failure unknown) {
            // The caller asks afresh, and meets it again unless it has passed.
        }
        endRecall();
        return Optional.empty();
    }

    /** Recalled answers if they show that all is well, and fresh ones otherwise. */
    Observations confirm(Machine host, List<? extends Probe<?>> probes, Predicate<Observations> allIsWell) {
        return recallIf(host, probes, allIsWell).orElseGet(() -> observe(host, probes));
    }

    Observations observe(Machine host, List<? extends Probe<?>> probes) {
        brake.check();
        ProbeCache known = recall;
        long asked = System.nanoTime();
        Observations local =
                batch(host, probes.stream().filter(probe -> !probe.onApi()).toList());
        List<? extends Probe<?>> questions =
                probes.stream().filter(Probe::onApi).toList();
        Observations seen = questions.isEmpty() ? local : local.and(askApi(questions));
        if (known != null) {
            known.keep(host, probes, seen, asked);
        }
        return seen;
    }

    <T> Observation<T> ask(Machine host, Probe<T> probe) {
        return observe(host, List.of(probe)).get(probe);
    }

    /** Tries each control-plane host until one can answer. If none can, the first one's reasons are kept. */
    private Observations askApi(List<? extends Probe<?>> questions) {
        List<Observations> refusals = new ArrayList<>();
        List<Failure> losses = new ArrayList<>();
        for (Machine host : Stream.concat(Stream.of(apiHost()), controlPlane.stream())
                .distinct()
                .toList()) {
            try {
                Observations seen = stalls(host).observe(questions);
                if (questions.stream().anyMatch(probe -> fromApi(seen.get(probe)))) {
                    answering.set(host);
                    return seen;
                }
                refusals.add(seen);
            } catch (Failure loss) {
                losses.add(loss);
            }
        }
        return refusals.stream().findFirst().orElseThrow(() -> losses.get(0));
    }

    private static boolean fromApi(Observation<?> answer) {
        return !answer.isUnknown() || answer.reason().contains("(NotFound)");
    }

    void apply(Machine host, Change change) {
        Machine place = change.onApi() ? apiHost() : host;
        Output output = change.onApi() ? stalls(place).change(() -> attempt(place, change)) : attempt(place, change);
        if (!output.ok()) {
            throw new Failure(Finding.error("change-failed", "could not " + change.description())
                    .seen(output.complaint())
                    .fix(remedy(output.complaint())));
        }
    }

    /** One that changes nothing needs no lease. */
    Output rehearse(Change change) {
        brake.check();
        Machine place = apiHost();
        listener.accept(new Event.Command(place.name(), change.script().line(), true));
        return shell(place).run(change.script().standalone(place.node().binDir()), change.input(), change.limit());
    }

    /** Runs a script that leaves nothing behind, and so needs no lease. */
    Output errand(Machine host, Script script, Shell.Input input, Duration limit) {
        brake.check();
        listener.accept(new Event.Command(host.name(), script.line(), true));
        return shell(host).run(script.standalone(host.node().binDir()), input, limit);
    }

    private Output attempt(Machine place, Change change) {
        endRecall();
        brake.enter(change.description() + " on " + place.name());
        try {
            listener.accept(new Event.Command(place.name(), change.script().line(), false));
            Brake.Upload input = brake.upload(change.input());
            Output output = lease == null
                    ? shell(place).run(change.script().standalone(place.node().binDir()), input, change.limit())
                    : lease.run(place, shell(place), change, input);
            if (input.wasCut() && !output.ok()) {
                throw new Brake.Stopped();
            }
            return output;
        } finally {
            brake.leave();
        }
    }

    private Stalls stalls(Machine host) {
        return new Stalls(
                probes -> {
                    brake.check();
                    return batch(host, probes);
                },
                etcdMembers);
    }

    /**
     * Ctrl-C lets these steps end once they have begun: a restart, say, with its check and its way back.
     *
     * @param description what the operator is told that the run still waits for, as in "restart etcd on node1"
     */
    void whole(String description, Section section) throws InterruptedException {
        brake.enter(description);
        try {
            section.run();
        } finally {
            brake.leave();
        }
    }

    private static String remedy(String complaint) {
        if (complaint.contains("No space left")) {
            return "free some space on that file system (df -h, df -i); the file that was there is untouched";
        }
        if (complaint.contains("Read-only file system")) {
            return "remount it writable; for binaries, bin_dir can name another folder";
        }
        return "fix what the message above names; the step is safe to repeat";
    }

    private Observations batch(Machine host, List<? extends Probe<?>> probes) {
        probes.stream()
                .map(Probe::script)
                .distinct()
                .forEach(script -> listener.accept(new Event.Command(host.name(), script.line(), true)));
        try {
            return new Batch(shell(host), host.node().binDir()).observe(probes);
        } catch (Failure failure) {
            lost.add(host.name());
            throw failure;
        }
    }

    Shell shell(Machine host) {
        return Objects.requireNonNull(shells.get(host.name()));
    }

    void replace(Machine host, Shell shell) {
        shells.put(host.name(), shell);
        lost.remove(host.name());
    }

    Lease lease() {
        return Objects.requireNonNull(lease, "only a run that changes hosts has one");
    }
}
