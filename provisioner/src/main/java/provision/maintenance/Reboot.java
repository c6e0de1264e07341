package provision.maintenance;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import provision.checks.UnfinishedRestore;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Procedure;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.stages.Drain;
import provision.stages.DrainCheck;
import provision.stages.RollingNode;

/** {@code reboot}: each host is drained, given the operator's command, rebooted, seen healthy, and released. */
public final class Reboot implements Procedure {
    private static final Duration COMMAND_LIMIT = Duration.ofHours(1);
    private static final Duration HEALTH_LIMIT = Duration.ofMinutes(5);
    private static final Probe<String> BOOT = Probe.text(Script.of("boot"));
    private static final Probe<String> REQUIRED = Probe.text(Script.of("reboot-required"));

    /** The marks between due and done. The second is followed by the boot that is to end. */
    private static final String RAN = "ran";

    private static final String REBOOTING = "rebooting ";

    private final String command;
    private final boolean ifRequired;
    private final Duration patience;
    private final Campaign campaign;

    /**
     * @param command run on each drained host before its reboot; "" for none
     * @param patience how long a host may take to accept a login again
     */
    public Reboot(String command, boolean ifRequired, Duration patience) {
        this.command = command;
        this.ifRequired = ifRequired;
        this.patience = patience;
        this.campaign = new Campaign("reboot " + ifRequired + " " + command);
    }

    @Override
    public String name() {
        return "reboot";
    }

    @Override
    public Binaries binaries() {
        return Binaries.NONE;
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        Check signs = new Check() {
            @Override
            public List<Probe<?>> probes(Site site, Machine host) {
                return ifRequired ? List.of(REQUIRED) : List.of();
            }
        };
        return List.of(
                new Settled(host -> true, true),
                new UnfinishedRestore(),
                signs,
                new DrainCheck((site, host, seen) -> !campaign.isDone(site, host)
                        && !(command.isEmpty() && seen.get(REQUIRED).isAbsent())));
    }

    @Override
    public Optional<String> question(Site site, List<Finding> preflight) {
        boolean outage = site.targeted().stream()
                .anyMatch(host -> (host.is(Role.ETCD)
                                && site.cluster().with(Role.ETCD).size() < 3)
                        || (host.is(Role.CONTROL_PLANE)
                                && site.cluster().with(Role.CONTROL_PLANE).size() < 2));
        return Optional.of("This drains and reboots " + campaign.hosts(site, host -> true)
                + (ifRequired ? ", where the system asks for a reboot." : ".")
                + (command.isEmpty() ? "" : "\nOn each it first runs: " + command)
                + (outage
                        ? "\nThe cluster cannot spare a control-plane or etcd host, so the API is down while one reboots."
                        : ""));
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        return campaign.around(StageSpec.of(name(), "Drains and reboots each host in its turn", Role.ALL, this::work)
                .rollingNodes((site, host) -> Optional.of(new RollingNode(
                        site,
                        host,
                        Drain.forRollout(host),
                        RollingNode.Vacating.ALWAYS,
                        goesAlone(site, host),
                        false))));
    }

    /** A bastion takes the connections of those behind it along. */
    private static boolean goesAlone(Site site, Machine host) {
        return host.is(Role.CONTROL_PLANE)
                || host.is(Role.ETCD)
                || site.cluster().nodes().stream()
                        .flatMap(node -> node.ssh().jumps().stream())
                        .anyMatch(jump -> jump.name().equals(host.name()));
    }

    static List<Daemon> daemons(Site site, Machine host) {
        return Daemons.on(site, host).stream()
                .filter(daemon -> host.facts().served().contains(daemon.name()))
                .toList();
    }

    private Work work(Site site, Machine host) {
        String progress = campaign.progress(site, host);
        if (progress.startsWith(REBOOTING)) {
            return Work.NONE.then(
                    "reboot",
                    BOOT,
                    seen -> seen.known(BOOT, "the host's boot")
                                    .equals(Optional.of(progress.substring(REBOOTING.length())))
                            ? reboot(site, host)
                            : Work.NONE.disturb(
                                    "see it healthy after its reboot", context -> awaitHealth(site, host, context)));
        }
        Work last = !ifRequired
                ? reboot(site, host)
                : Work.NONE.then(
                        "reboot if the system asks for it",
                        REQUIRED,
                        seen -> seen.known(REQUIRED, "the need of a reboot").isPresent()
                                ? reboot(site, host)
                                : Work.skip("the system asks for no reboot"));
        if (command.isEmpty() || progress.equals(RAN)) {
            return last;
        }
        // The command may restart anything, so the cluster must be able to spare the host already.
        Change run = Change.of(
                        "run the command",
                        Script.of("step-command", "", "/", Long.toString(COMMAND_LIMIT.toSeconds()), command))
                .within(COMMAND_LIMIT.plusMinutes(1));
        return gates(site, host)
                .disturb(run.description(), context -> {
                    try {
                        context.apply(host, run);
                    } catch (Failure failure) {
                        Finding first = failure.findings().get(0);
                        throw !first.id().equals("change-failed")
                                ? failure
                                : new Failure(
                                        Finding.error(
                                                        first.id(),
                                                        "the command failed, so the host was not rebooted, and its node stays cordoned")
                                                .seen(first.evidence())
                                                .fix(
                                                        "fix the command or the host, and run `reboot` again; `up` gives the reboot up, and lifts the cordon"));
                    }
                    context.apply(host, campaign.note(site, RAN));
                })
                .and(last);
    }

    private static List<Rollout> duties(Site site, Machine host) {
        return daemons(site, host).stream()
                .flatMap(daemon -> daemon.rollout(site, host).stream())
                .toList();
    }

    private static Work gates(Site site, Machine host) {
        return duties(site, host).stream()
                .map(duty -> Work.NONE.require(duty.gate()))
                .reduce(Work.NONE, Work::and);
    }

    /** The gates come before the drain, and again when that has ended. */
    private Work reboot(Site site, Machine host) {
        return gates(site, host).disturb("reboot", context -> {
            for (Rollout duty : duties(site, host)) {
                duty.handOver().perform(context);
                context.await(host, duty.gate());
            }
            String boot = context.ask(host, BOOT).known("the host's boot").orElseThrow();
            context.apply(host, campaign.note(site, REBOOTING + boot));
            try {
                context.apply(host, Change.of("reboot", Script.of("reboot")).within(Duration.ofMinutes(2)));
            } catch (Failure failure) {
                // The host may be gone before it has answered, or may have ended the script first.
                Finding first = failure.findings().get(0);
                if (!first.id().startsWith("ssh-")
                        && !first.evidence().matches("(?s)|.*(status (1[2-9]\\d|2\\d\\d|-1)|Terminated|Killed).*")) {
                    throw failure;
                }
            }
            context.reconnect(
                    host,
                    Expectation.on(
                                    "the host to come back",
                                    BOOT,
                                    now -> now.is(other -> !other.equals(boot))
                                            ? List.of()
                                            : List.of(Finding.error("host-not-back", "it has not gone down yet")
                                                    .seen(now.reason())))
                            .within(patience));
            awaitHealth(site, host, context);
        });
    }

    /** At boot a daemon may die until the one that it needs is up, so only one that stays unwell is looked into. */
    private static void awaitHealth(Site site, Machine host, ActionContext context) throws InterruptedException {
        for (Daemon daemon : daemons(site, host)) {
            Expectation ready =
                    daemon.rollout(site, host).map(Rollout::healthy).orElseGet(() -> daemon.ready(site, host));
            try {
                context.await(host, ready.within(HEALTH_LIMIT).givingUpWhen(seen -> false));
            } catch (Failure unwell) {
                context.await(host, ready.within(Duration.ZERO).explainedBy(daemon.diagnosis(site, host)));
            }
        }
    }
}
