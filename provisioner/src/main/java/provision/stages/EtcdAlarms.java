package provision.stages;

import java.util.List;
import java.util.Set;
import provision.checks.EtcdQuota;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdHealth;
import provision.components.etcd.EtcdReconfiguration;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.kube.EtcdRoll;
import provision.kube.Etcdctl;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** An alarm that a rollout has passed, because the rollout may be its cure. */
record EtcdAlarms(Site site, Machine host) {

    static final Change DISARM = Change.of(
            "disarm etcd's alarm", Script.of("etcdctl", "127.0.0.1", "--command-timeout=10s", "alarm", "disarm"));

    /** Stops the stages after etcd's while an alarm stands: their writes would fail without naming it. */
    static Work none(Site site) {

        return Etcd.veterans(site).stream()
                .filter(member -> member.is(Role.ETCD))
                .findFirst()
                .map(member -> Work.NONE.expectOn(
                        member,
                        Expectation.of(
                                "etcd to have no alarm",
                                List.of(Etcdctl.OWN),
                                seen -> !raised(seen)
                                        ? List.of()
                                        : EtcdHealth.serving().judge().apply(seen).stream()
                                                .map(finding -> finding.on(member.name()))
                                                .toList())))
                .orElse(Work.NONE);
    }

    private static boolean raised(Observations seen) {
        return seen.get(Etcdctl.OWN).is(own -> !own.alarms().isEmpty());
    }

    Work afterRestart() {
        return Work.NONE.then("look for etcd's alarms", Etcdctl.OWN, seen -> raised(seen) ? disarming() : Work.NONE);
    }

    /** The member that is the last to get room disarms. etcd raises the alarm again by itself if that was too early. */
    private Work disarming() {
        return Work.NONE.act("disarm etcd's NOSPACE alarm, if every member has room now", context -> {
            EtcdRoll roll = new EtcdReconfiguration(site, host, context).roll();
            if (roll.alarms().equals(Set.of("NOSPACE"))
                    && roll.members().stream()
                            .filter(EtcdRoll.Member::up)
                            .allMatch(member -> hasRoom(member, context))) {
                context.apply(host, DISARM);
                context.await(host, EtcdHealth.serving());
                context.report(Finding.info(
                                "etcd-alarm", "every etcd member has room again, and the NOSPACE alarm was disarmed")
                        .seen(roll.summary())
                        .fix("find what filled the database"));
            } else if (!roll.alarms().isEmpty()) {
                context.report(Finding.warning("etcd-alarm", "etcd still takes no writes after this member's turn")
                        .seen("the alarm " + String.join(", ", roll.alarms()) + " was there before it")
                        .fix("nothing yet, if the other members are still to get a larger quota"));
            }
        });
    }

    boolean hasRoom(EtcdRoll.Member member, ActionContext context) {
        return site.with(Role.ETCD).stream()
                .filter(other -> other.accessIp().equals(member.address()))
                .anyMatch(other -> member.status().orElseThrow().bytes() + EtcdQuota.ROOM <= quota(other, context));
    }

    /** That of the running process, which the rollout may not have come to. */
    private static long quota(Machine member, ActionContext context) {
        Probe<ServiceState> state = member.init().state(Component.ETCD.binary());
        return EtcdQuota.of(context.ask(member, state).known("etcd").flatMap(running -> running.flag(EtcdQuota.FLAG)));
    }
}
