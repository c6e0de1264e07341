package provision.renewal;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.components.etcd.Etcd;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Rollout;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Restarts a role's daemons, one host at a time, and sees each serve its new certificate. */
record RestartStage(String name, Set<Role> roles, Predicate<Daemon> daemons, List<Need> needs) implements Stage {
    private static final Need ISSUED = Need.sameHost(IssueStage.STAGE.name());

    static final RestartStage ETCD = new RestartStage(
            "etcd",
            Set.of(Role.ETCD),
            Etcd.DAEMON::equals,
            List.of(ISSUED, Need.all(IssueStage.STAGE.name(), Role.ETCD)));
    static final RestartStage CONTROL_PLANE = new RestartStage(
            "control-plane",
            Set.of(Role.CONTROL_PLANE),
            List.of(ApiServer.DAEMON, Controllers.MANAGER, Controllers.SCHEDULER)::contains,
            List.of(ISSUED, Need.all(IssueStage.STAGE.name(), Role.CONTROL_PLANE), Need.all(ETCD.name)));
    static final RestartStage NODE = new RestartStage(
            "node",
            Set.of(Role.CONTROL_PLANE, Role.WORKER),
            ETCD.daemons.or(CONTROL_PLANE.daemons).negate(),
            List.of(ISSUED, Need.ended(CONTROL_PLANE.name), Need.any(CONTROL_PLANE.name)));

    @Override
    public String summary() {
        return "Restarts the daemons with their new certificates";
    }

    @Override
    public Work describe(Site site, Machine host) {
        List<Daemon> present = on(site, host);
        Work work = present.isEmpty() ? Work.skip("none has run on the host") : Work.NONE;
        for (Daemon daemon : present) {
            work = work.act("restart " + daemon.name(), context -> restart(context, site, host, daemon))
                    .and(Served.check(site, host, daemon));
        }
        return work;
    }

    @Override
    public Optional<Rollout> rollout(Site site, Machine host) {
        return on(site, host).stream()
                .findFirst()
                .map(first -> new Rollout(
                        first.name(),
                        first.ready(site, host),
                        first.rollout(site, host).map(Rollout::gate).orElse(Expectation.none("its turn"))));
    }

    private List<Daemon> on(Site site, Machine host) {
        return Daemons.identified(site, host).stream()
                .filter(daemons)
                .filter(daemon ->
                        Renewable.inService(host) && host.facts().served().contains(daemon.name()))
                .toList();
    }

    private static void restart(ActionContext context, Site site, Machine host, Daemon daemon)
            throws InterruptedException {
        String name = daemon.name();
        if (!mayRestart(context, site, host, daemon)) {
            return;
        }
        Service service = daemon.service(site, host);
        context.apply(host, Change.of("restart " + name, host.init().restart(List.of(name))));
        context.await(host, service.ready());
        List<String> inputs = service.allInputs(host.init());
        context.apply(
                host,
                Change.of(
                        "record that " + name + " is healthy",
                        Script.of(
                                "write-stamp",
                                Stream.concat(Stream.of(name), inputs.stream()).toList())));
    }

    /**
     * etcd and the apiserver load a new certificate by themselves, so a gate that stays shut need not hold the renewal
     * up. The daemon is left without its stamp, and the next {@code up} restarts it.
     */
    private static boolean mayRestart(ActionContext context, Site site, Machine host, Daemon daemon)
            throws InterruptedException {
        Probe<ServiceState> state = host.init().state(daemon.name());
        if (context.observe(host, List.of(state))
                .known(state, daemon.name())
                .filter(ServiceState::running)
                .isEmpty()) {
            return true;
        }
        Optional<Rollout> rollout = daemon.rollout(site, host);
        try {
            if (rollout.isPresent()) {
                rollout.get().handOver().perform(context);
                context.await(host, rollout.get().gate());
            }
            return true;
        } catch (Failure failure) {
            Finding shut = failure.findings().get(0);
            if (!Set.of("etcd-quorum", "apiserver-last").contains(shut.id())) {
                throw failure;
            }
            context.report(Finding.warning(
                            "renewal-restart-put-off",
                            daemon.name() + " was not restarted, since the cluster cannot do without it")
                    .seen(shut.evidence())
                    .fix("it loads its new certificate as it runs; once the other hosts are back, `up` restarts it"));
            return false;
        }
    }
}
