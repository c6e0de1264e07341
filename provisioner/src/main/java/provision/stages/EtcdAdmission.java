package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.checks.EtcdMembership;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdHealth;
import provision.components.etcd.EtcdReconfiguration;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.HostRecord;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.EtcdRoll;
import provision.kube.Etcdctl;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Service;
import provision.plan.Site;

/**
 * The first start of a member that has no data: as a founder where there has never been a cluster, else as a learner.
 * Every step is chosen from what etcd and the hosts have now, so a run that was cut short goes on from anywhere.
 */
record EtcdAdmission(Site site, Machine host) implements ActionContext.Action {
    private static final String ETCD = Component.ETCD.binary();
    private static final Probe<String> HAS_SERVED = Probe.exists(HostRecord.FOLDER + "/served/" + ETCD);

    String description() {
        return Etcd.established(site)
                ? "add " + host.name() + " to etcd as a learner, and let it copy the data"
                : "create an etcd cluster with "
                        + String.join(", ", site.addresses(Role.ETCD).keySet());
    }

    @Override
    public void perform(ActionContext context) throws InterruptedException {
        Optional<String> founders = Etcd.established(site) ? Optional.empty() : founders(context);
        if (founders.isPresent()) {
            clear(context, founders.get());
            start(context, founders.get(), true);
        } else {
            join(context, new EtcdReconfiguration(site, host, context));
        }
    }

    /** All founders must be given one list, so the list of any that has begun stands, whatever the inventory says now. */
    private Optional<String> founders(ActionContext context) {
        List<String> begun = new ArrayList<>();
        for (Machine other : site.with(Role.ETCD)) {
            Probe<String> probe = Etcd.founders(other);
            context.ask(other, probe).known("etcd's data on " + other.name()).ifPresent(begun::add);
        }
        if (!begun.isEmpty()) {
            return begun.stream()
                    .filter(list -> List.of(list.split(",", -1)).contains(entry()))
                    .findFirst();
        }
        List<String> away = site.addresses(Role.ETCD).keySet().stream()
                .filter(name -> !site.machines().containsKey(name))
                .toList();
        if (!away.isEmpty()) {
            throw new Failure(
                    Finding.error("etcd-join", "no etcd cluster is created while a host that may hold its data is away")
                            .seen("not reached: " + String.join(", ", away))
                            .fix("make those hosts reachable; or take them out of the etcd group, and add them later"));
        }
        return Optional.of(Etcd.initialCluster(site));
    }

    private void join(ActionContext context, EtcdReconfiguration etcd) throws InterruptedException {
        EtcdRoll roll = etcd.roll();
        List<Finding> objection = EtcdMembership.standing(host, Observation.absent(), Optional.of(roll)).stream()
                .toList();
        // Through an expectation, since the operator's waiver is the leave to drop a member that has lost its data.
        context.await(host, Expectation.finding("etcd to have a place for this host", objection));
        Optional<EtcdRoll.Member> own = roll.at(host.accessIp());
        if (own.isPresent() && (own.get().learner() || own.get().hasVoted())) {
            // Before it is stopped: a process whose files were deleted under it may be part of the quorum.
            etcd.remove(own.get());
        } else if (own.isPresent()) {
            // A founder that comes late has its place already.
            clear(context, "");
            start(context, members(roll), false);
            return;
        }
        clear(context, "");
        do {
            awaitTurn(context, etcd);
        } while (!etcd.addLearner(host));
        roll = etcd.roll();
        try {
            context.await(host, EtcdHealth.knownToAll(roll, host));
            start(context, members(roll), false);
        } catch (Failure failure) {
            withdraw(context, etcd, failure);
            throw failure;
        }
    }

    /** etcd has room for one learner, which is what makes hosts join one at a time. */
    private void awaitTurn(ActionContext context, EtcdReconfiguration etcd) throws InterruptedException {
        EtcdRoll first = etcd.await(
                "etcd to take a new member",
                EtcdReconfiguration.PATIENCE,
                roll -> EtcdMembership.obstacle(site, host, roll));
        // A learner that an earlier run left ready counts as running, so its own task comes after this one.
        for (Machine other : Etcd.veterans(site)) {
            Optional<EtcdRoll.Member> ready = first.at(other.accessIp()).filter(each -> each.learner() && each.up());
            if (ready.isPresent() && context.ask(other, HAS_SERVED).isPresent()) {
                etcd.promote(ready.get());
            }
        }
        etcd.await(
                "its turn to join etcd",
                EtcdReconfiguration.CATCHING_UP,
                roll -> roll.members().stream()
                        .filter(member -> member.learner() && !member.address().equals(host.accessIp()))
                        .map(member -> Finding.error(
                                        "etcd-join", "etcd takes no new member while another is still a learner")
                                .seen(member.title() + " is joining\n" + member.summary())
                                .fix("fix what keeps " + member.title()
                                        + " from joining, or run `provision remove-node " + member.title() + "`"))
                        .findFirst());
    }

    /** Leaves the members as they were, and the learner's place to the next host. */
    private void withdraw(ActionContext context, EtcdReconfiguration etcd, Failure cause) throws InterruptedException {
        try {
            clear(context, "");
            Optional<EtcdRoll.Member> learner = etcd.roll().at(host.accessIp()).filter(EtcdRoll.Member::learner);
            if (learner.isPresent()) {
                etcd.remove(learner.get());
            }
        } catch (Failure also) {
            throw new Failure(Stream.concat(cause.findings().stream(), also.findings().stream())
                    .toList());
        }
    }

    private void clear(ActionContext context, String founders) throws InterruptedException {
        context.apply(host, Change.of("stop etcd", host.init().stop(List.of(ETCD))));
        context.apply(
                host,
                Change.of(
                        "ready " + host.node().etcdDataDir() + " for a new member",
                        Script.of("etcd-begin", host.node().etcdDataDir(), Etcd.logDir(host), founders)));
    }

    private void start(ActionContext context, String members, boolean founding) throws InterruptedException {
        Service first = new Service(
                Etcd.firstStart(site, host, members, founding),
                List.of(),
                EtcdHealth.serving(),
                Etcd.DAEMON.files(site, host));
        for (Resource file : first.resources(host)) {
            context.converge(host, file);
        }
        context.apply(host, Change.of("start etcd", host.init().restart(List.of(ETCD))));
        Expectation serving = EtcdHealth.servingDespite(Etcdctl.ALARMS).explainedBy(Etcd.DAEMON.diagnosis(site, host));
        context.await(host, founding ? serving : serving.within(EtcdReconfiguration.CATCHING_UP));
    }

    /** etcd compares the URLs with its own list; of the names, only this member's matters. */
    private String members(EtcdRoll roll) {
        return roll.members().stream()
                .map(member ->
                        member.address().equals(host.accessIp()) ? entry() : member.id() + "=" + member.peerUrl())
                .collect(Collectors.joining(","));
    }

    private String entry() {
        return host.node().nodeName() + "=" + Etcd.peerUrl(host);
    }
}
