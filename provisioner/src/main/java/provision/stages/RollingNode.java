package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.checks.flags.RunningSettings;
import provision.components.DaemonSettings;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.components.etcd.Etcd;
import provision.components.node.Containerd;
import provision.components.node.Kubelet;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Previous;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Version;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.NodeRollout;
import provision.plan.Site;
import provision.plan.Work;

/**
 * A host's turn in a rollout. One that runs no pods has nothing to drain or prove, and only takes its place in the order.
 *
 * @param vacating when it is drained
 * @param cutShort whether its command knows by other signs that its turn has begun
 */
public record RollingNode(Site site, Machine host, Drain cordon, Vacating vacating, boolean alone, boolean cutShort)
        implements NodeRollout {
    /** When a node's pods must leave. */
    public enum Vacating {
        NEVER,
        FOR_SETTINGS,
        ALWAYS
    }

    /** The settings that make one node's change differ from another's, if they come from different lines. */
    private static final Pattern SETTINGS = Pattern.compile(
            "kubelet_.*|kube_proxy_.*|.*_reserved|eviction_hard|flannel_.*|containerd_.*|.*_proxy|bin_dir");

    private static final Probe<Fields> RECORD = Probe.of(Script.of("rollout"), text -> Fields.parse(text, '='));

    /** For {@code up}. A node that has never served has no turn to take. */
    public static Optional<NodeRollout> of(Site site, Machine host) {
        return hasServed(host)
                ? Optional.of(new RollingNode(site, host, Drain.forRollout(host), Vacating.FOR_SETTINGS, false, false))
                : Optional.empty();
    }

    /** For a command that restarts its daemons as the host defines them. */
    public static Optional<NodeRollout> keepingItsSettings(Site site, Machine host) {
        return hasServed(host)
                ? Optional.of(new RollingNode(site, host, Drain.forRollout(host), Vacating.NEVER, false, false))
                : Optional.empty();
    }

    public static boolean hasServed(Machine host) {
        return host.node().runsPods()
                && host.facts().served().containsAll(List.of(Containerd.NAME, Kubelet.DAEMON.name()));
    }

    @Override
    public Object kind() {
        Map<String, Origin> lines = new TreeMap<>(host.node().origins());
        lines.keySet().removeIf(variable -> !SETTINGS.matcher(variable).matches());
        return List.of(host.facts().arch(), host.facts().init(), host.facts().families(), lines);
    }

    @Override
    public boolean unfinished() {
        return cutShort || host.facts().midRollout();
    }

    /** Only a clear answer counts, and one that must go alone always takes its turn. */
    @Override
    public boolean serving(Observer observer) {
        if (!hasServed(host) || alone) {
            return true;
        }
        List<Probe<ServiceState>> states =
                List.of(host.init().state(Containerd.NAME), host.init().state(Kubelet.DAEMON.name()));
        Probe<KubeNode> node = Kubectl.node(host.node().nodeName());
        Observations seen = observer.observe(
                Stream.<Probe<?>>concat(states.stream(), Stream.of(node)).toList());
        return states.stream()
                        .allMatch(state -> seen.known(state, "the node's services")
                                .filter(ServiceState::running)
                                .isPresent())
                && !seen.get(node).is(live -> live.notReady().isPresent())
                && !seen.get(node).reason().contains("(NotFound)");
    }

    @Override
    public boolean drains(Observer observer) {
        return hasServed(host)
                && (vacating == Vacating.ALWAYS
                        || (vacating == Vacating.FOR_SETTINGS
                                && RunningSettings.needDrain(
                                        site, host, observer.observe(DaemonSettings.probes(host, Kubelet.DAEMON)))));
    }

    @Override
    public void begin(ActionContext context, Set<String> batch, boolean drains) throws InterruptedException {
        Optional<Fields> earlier = host.facts().midRollout()
                ? context.ask(host, RECORD)
                        .known("the node's turn")
                        .filter(record -> record.all("passed").isEmpty())
                : Optional.empty();
        Baseline baseline = earlier.map(record -> Baseline.read(context, host, record.all("baseline")))
                .orElseGet(() -> Baseline.take(context, host));
        if (baseline.isTaking() && hasServed(host)) {
            new NodeProof(site, host, context, baseline).before(batch, drains);
            baseline.gaps().ifPresent(context::report);
        }
        context.apply(
                host,
                Change.of(
                        "begin the node's turn",
                        Script.of(
                                "rollout-begin",
                                Stream.concat(Stream.of(baseline.render()), services().stream())
                                        .toList())));
    }

    /** Those of ours that the node's stages run. */
    private List<String> services() {
        return host.facts().served().stream().filter(name -> !isCentral(name)).toList();
    }

    /** Whether a service is etcd or of the control plane, which roll by themselves. */
    public static boolean isCentral(String service) {
        return Stream.of(Etcd.DAEMON, ApiServer.DAEMON, Controllers.MANAGER, Controllers.SCHEDULER)
                .anyMatch(daemon -> daemon.name().equals(service));
    }

    @Override
    public Work drain() {
        return cordon.evacuate(site, host);
    }

    @Override
    public void prove(ActionContext context, boolean canary) throws InterruptedException {
        new NodeProof(site, host, context, baseline(context, record(context))).after(canary, true);
    }

    private Fields record(ActionContext context) {
        return context.ask(host, RECORD).known("the node's turn").orElse(new Fields(Map.of()));
    }

    private Baseline baseline(ActionContext context, Fields record) {
        return Baseline.read(context, host, record.all("baseline"));
    }

    @Override
    public Work release(boolean drained) {
        return !hasServed(host) ? Work.NONE : drained ? cordon.releaseAfterEvacuation(host) : cordon.release(host);
    }

    @Override
    public void pass(ActionContext context, boolean drained) throws InterruptedException {
        if (drained) {
            new NodeProof(site, host, context, baseline(context, record(context))).afterRelease();
        }
        end(context, List.of("passed"));
    }

    private void end(ActionContext context, List<String> arguments) throws InterruptedException {
        context.apply(host, Change.of("end the node's turn", Script.of("rollout-end", arguments)));
    }

    @Override
    public Undone takeBack(ActionContext context, boolean drained) throws InterruptedException {
        Fields record = record(context);
        List<String> files = Stream.concat(record.all("file").stream(), record.all("created").stream())
                .distinct()
                .toList();
        List<String> restarted = record.all("restarted").stream()
                .distinct()
                .filter(services()::contains)
                .toList();
        if (files.isEmpty()) {
            // A drained node stays in its turn, so that the next run lifts the cordon.
            if (!drained) {
                end(context, List.of("dropped"));
            }
            return new Undone(List.of(), false);
        }
        Baseline baseline = baseline(context, record);
        Optional<Finding> unsafe = restarted.stream()
                .filter(service -> files.contains(host.binary(service)))
                .flatMap(service -> migrates(service, baseline).stream())
                .findFirst();
        if (unsafe.isPresent()) {
            context.report(unsafe.get());
            return new Undone(List.of(), false);
        }
        context.apply(
                host,
                Change.of("stop " + String.join(", ", restarted), host.init().stop(restarted)));
        context.apply(host, Change.of("put back " + String.join(", ", files), Script.of("rollout-put-back")));
        List<String> later = new ArrayList<>(restarted);
        // A kubelet exits if the runtime's socket is not there yet.
        if (later.remove(Containerd.NAME)) {
            context.apply(
                    host,
                    Change.of(
                            "start containerd",
                            Script.of("await-runtime")
                                    .after(host.init()
                                                    .restart(List.of(Containerd.NAME))
                                                    .text() + "\n")));
        }
        if (!later.isEmpty()) {
            context.apply(
                    host,
                    Change.of("start " + String.join(", ", later), host.init().restart(later)));
        }
        Finding outcome = check(context, baseline, Previous.describe(files, record.all("edited")));
        end(context, Stream.concat(Stream.of("undone"), services().stream()).toList());
        context.report(outcome);
        // Its pods are better off on a node that is as it was than with nowhere to go.
        return new Undone(files, true);
    }

    private Finding check(ActionContext context, Baseline baseline, String evidence) throws InterruptedException {
        try {
            new NodeProof(site, host, context, baseline).after(false, false);
            return Finding.warning("rolled-back", "the node has its previous files back, and works as before")
                    .seen(evidence)
                    .fix(
                            "fix what failed or undo the edit, then run the command again; `up --dry-run` shows what is still to change");
        } catch (Failure failure) {
            Finding first = failure.findings().get(0);
            return Finding.error("rollback-failed", "the node has its previous files back, and does not work as before")
                    .seen((first.message() + "\n" + first.evidence()).strip() + "\n" + evidence)
                    .fix("the cause may lie outside the change; `provision status` looks for it");
        }
    }

    private Optional<Finding> migrates(String service, Baseline baseline) {
        return baseline.recall(service).stream()
                .flatMap(text -> Version.find(text).stream())
                .flatMap(
                        was -> site.version(service, host).filter(is -> !is.sameMinor(was)).stream()
                                .map(
                                        is -> Finding.error(
                                                        "rollback-unsafe",
                                                        service
                                                                + " was not taken back: another minor version may have rewritten its state")
                                                .seen("before: " + was + "\nnow:    " + is
                                                        + "\nthe rollout halted here, and the node stays cordoned")
                                                .fix(
                                                        "fix what failed, then run the command again to go forward; or `remove-node` it, and add it anew at the old version")))
                .findFirst();
    }
}
