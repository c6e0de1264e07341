package provision.renewal;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.stages.RollingNode;

/** Restarts a role's daemons, one host at a time, and sees each serve its new certificate. */
record RestartStage(Predicate<Daemon> daemons) {
    private static final Need ISSUED = Need.sameHost("certs");
    private static final List<Daemon> OF_CONTROL_PLANE =
            List.of(ApiServer.DAEMON, Controllers.MANAGER, Controllers.SCHEDULER);

    static final Stage ETCD =
            of("etcd", Set.of(Role.ETCD), Etcd.DAEMON::equals).needing(ISSUED, Need.all("certs", Role.ETCD));
    static final Stage CONTROL_PLANE = of("control-plane", Set.of(Role.CONTROL_PLANE), OF_CONTROL_PLANE::contains)
            .needing(ISSUED, Need.all("certs", Role.CONTROL_PLANE), Need.all(ETCD.name()));
    static final Stage NODE = of(
                    "node", Role.NODES, daemon -> !Etcd.DAEMON.equals(daemon) && !OF_CONTROL_PLANE.contains(daemon))
            .needing(ISSUED, Need.ended(CONTROL_PLANE.name()), Need.any(CONTROL_PLANE.name()))
            .rollingNodes(RollingNode::keepingItsSettings);

    private static StageSpec of(String name, Set<Role> roles, Predicate<Daemon> daemons) {
        RestartStage stage = new RestartStage(daemons);
        return StageSpec.of(name, "Restarts the daemons with their new certificates", roles, stage::work)
                .rolling(stage::rollout);
    }

    private Work work(Site site, Machine host) {
        return on(site, host).stream()
                .map(daemon ->
                        Work.NONE.runAsDefined(daemon.service(site, host)).and(Served.check(site, host, daemon)))
                .reduce(Work::and)
                .orElse(Work.skip("none has run on the host"));
    }

    private Optional<Rollout> rollout(Site site, Machine host) {
        return on(site, host).stream()
                .findFirst()
                .flatMap(first -> first.rollout(site, host).map(own -> own.orPutOff(shut -> putOff(first, shut))));
    }

    private List<Daemon> on(Site site, Machine host) {
        return Daemons.identified(site, host).stream()
                .filter(daemons)
                .filter(daemon ->
                        Renewable.inService(host) && host.facts().served().contains(daemon.name()))
                .toList();
    }

    /**
     * etcd and the apiserver load a new certificate by themselves, so a gate that stays shut need not hold the renewal
     * up. The daemon is left without its stamp, and the next {@code up} restarts it.
     */
    private static Optional<Finding> putOff(Daemon daemon, Finding shut) {
        return Optional.of(
                        Finding.warning(
                                        "renewal-restart-put-off",
                                        daemon.name() + " was not restarted, since the cluster cannot do without it")
                                .seen(shut.evidence())
                                .fix(
                                        "it loads its new certificate as it runs; once the other hosts are back, `up` restarts it"))
                .filter(any -> Set.of("etcd-quorum", "apiserver-last").contains(shut.id()));
    }
}
