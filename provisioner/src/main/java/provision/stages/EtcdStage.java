package provision.stages;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import provision.checks.EtcdMembership;
import provision.checks.EtcdQuota;
import provision.checks.flags.ComponentFlags;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdAccount;
import provision.components.etcd.EtcdHealth;
import provision.components.etcd.EtcdReconfiguration;
import provision.host.Probe;
import provision.kube.EtcdRoll;
import provision.kube.Etcdctl;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Runs etcd, has new members join, and waits for a leader and the expected members. */
public final class EtcdStage {
    static final Stage STAGE = StageSpec.of(
                    "etcd",
                    "Runs etcd, and waits for a leader and the expected members",
                    Set.of(Role.ETCD),
                    EtcdStage::work)
            .needing(
                    Need.sameHost("binaries"),
                    Need.sameHost("certs"),
                    Need.all("binaries", Role.ETCD),
                    Need.all("certs", Role.ETCD))
            .rolling(Etcd.DAEMON::rollout);

    private EtcdStage() {}

    public static Work work(Site site, Machine host) {
        return work(site, host, false);
    }

    /** For a member that has been given its data, or in a dry run would have been: it neither founds nor joins. */
    public static Work withData(Site site, Machine host) {
        return work(site, host, true);
    }

    private static Work work(Site site, Machine host, boolean hasData) {
        Probe<String> data = Etcd.founders(host);
        Probe<EtcdRoll> roll = Etcd.roll(site);
        Probe<String> obstacles = EtcdAccount.obstacles(host);
        return ComponentFlags.checked(site, host, List.of(Etcd.DAEMON))
                .watch(EtcdMembership.inGoodStanding(site, host))
                .want(
                        Folder.of(host.node().etcdDataDir(), "700"),
                        OutdatedHost.excusing(site, host, EtcdAccount.on(host)))
                .then(
                        "start etcd",
                        Etcd.established(site) ? List.of(data, obstacles, roll) : List.of(data, obstacles),
                        seen -> member(
                                site,
                                host,
                                !hasData && seen.known(data, "etcd's data").isEmpty(),
                                seen.known(obstacles, "what etcd's user can reach")
                                        .orElse(""),
                                // With no quorum to ask, as in a restore, an alarm can only have come with the data.
                                seen.get(roll)
                                        .ignoringUnknown()
                                        .map(EtcdRoll::alarms)
                                        .orElse(Etcdctl.ALARMS)))
                .expect(EtcdHealth.members(site, host))
                .watch(EtcdQuota.hasRoom(site, host))
                .and(Snapshots.schedule(site, host))
                .and(Tidying.after(Role.ETCD, site, host));
    }

    /** A new member is restarted with its lasting flags while it is still a learner, whose absence costs nothing. */
    private static Work member(Site site, Machine host, boolean isNew, String obstacles, Set<String> alarms) {
        Service etcd = Etcd.DAEMON.service(site, host, EtcdHealth.servingDespite(alarms));
        EtcdAdmission admission = new EtcdAdmission(site, host);
        Work running = (isNew ? Work.NONE.act(admission.description(), admission) : Work.NONE)
                .run(obstacles.isEmpty() ? etcd.as(EtcdAccount.account(host)) : etcd)
                .and(alarms.isEmpty() || isNew ? Work.NONE : new EtcdAlarms(site, host).afterRestart())
                .and(obstacles.isEmpty() ? Work.NONE : Work.NONE.expect(EtcdAccount.staysRoot(obstacles)));
        Work promotion = Work.NONE.act("promote " + host.name() + " to a voting member of etcd", context -> {
            EtcdReconfiguration members = new EtcdReconfiguration(site, host, context);
            Optional<EtcdRoll.Member> learner =
                    members.roll().at(host.accessIp()).filter(EtcdRoll.Member::learner);
            if (learner.isPresent()) {
                members.promote(learner.get());
            }
        });
        if (isNew && Etcd.established(site)) {
            return running.and(promotion);
        }

        return running.then(
                "promote a learner",
                Etcdctl.OWN,
                seen -> seen.get(Etcdctl.OWN).is(Etcdctl.Status::learner) ? promotion : Work.NONE);
    }
}
