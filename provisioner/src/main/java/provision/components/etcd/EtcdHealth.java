package provision.components.etcd;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.checks.Membership;
import provision.cluster.Role;
import provision.components.ServiceHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Probe;
import provision.kube.EtcdRoll;
import provision.kube.Etcdctl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** etcd's leader, members and quorum. */
public final class EtcdHealth {

    /** An older backup would lose the writes that a surviving member still has. */
    public static final String SAVE_THE_SURVIVOR =
            "save what is left with `provision backup FILE --skip-check backup-quorum`,"
                    + " then run `provision restore FILE`. Only if no member has its data does it take an older backup";

    private EtcdHealth() {}

    public static Expectation serving() {
        return servingDespite(Set.of());
    }

    /** An alarm holds for the whole cluster, so one that was there before says nothing of a change to this member. */
    public static Expectation servingDespite(Set<String> alarms) {

        return Expectation.on(
                        "etcd to have a leader",
                        Etcdctl.OWN,
                        answer -> trouble(answer, alarms)
                                .map(reason -> List.of(
                                        ServiceHealth.notReady("etcd", reason).fix(remedy(reason))))
                                .orElse(List.of()))
                .within(ServiceHealth.PATIENCE);
    }

    /** Empty where the member's own log is the best guide. */
    private static String remedy(String trouble) {
        if (trouble.contains("NOSPACE")) {
            return "the database has reached its quota and takes no writes: run `provision defrag`, which clears the alarm once every member has room; or raise quota-backend-bytes in etcd_extra_args, and run `up`";
        }
        return trouble.contains("no leader")
                ? "a majority of the members must run and reach each other on TCP " + Etcd.PEER_PORT
                        + ": start those that are down, and open that port between them"
                : "";
    }

    /** The member takes part in the quorum, whatever alarms there are. */
    public static Expectation voting() {
        Expectation serving = servingDespite(Etcdctl.ALARMS);
        return Expectation.of(
                        serving.what(),
                        serving.probes(),
                        seen -> seen.get(Etcdctl.OWN).is(Etcdctl.Status::learner)
                                ? List.of(ServiceHealth.notReady("etcd", "it is a learner, and has no vote yet"))
                                : serving.judge().apply(seen))
                .within(serving.patience());
    }

    /** Each host answers for itself, since others may be yet to join. {@link Membership} names those that left. */
    public static Expectation members(Site site, Machine host) {
        Probe<EtcdRoll> roll = Etcd.roll(site);
        return Expectation.on("etcd to list its members", roll, answer -> compare(host, answer))
                .within(Duration.ofSeconds(30));
    }

    private static List<Finding> compare(Machine host, Observation<EtcdRoll> answer) {
        if (!answer.isPresent()) {
            return List.of(Finding.error("etcd-members", "etcd's members could not be listed")
                    .seen(answer.reason())
                    .fix("etcd answered a moment ago, so look in its log for a restart, a lost leader or a slow disk"));
        }
        EtcdRoll roll = answer.known("etcd's members").orElseThrow();
        if (roll.at(host.accessIp()).filter(member -> !member.learner()).isEmpty()) {
            return List.of(Finding.error("etcd-members", "this host is not a voting member of etcd")
                    .seen("wanted " + Etcd.peerUrl(host) + "\n" + roll.summary())
                    .fix("`up` adds it, or finishes adding it"));
        }
        return List.of();
    }

    /** A new member asks any one of the others for the list, and gives up if it is not on it. */
    public static Expectation knownToAll(EtcdRoll roll, Machine host) {
        Map<String, Probe<Set<String>>> lists = new TreeMap<>();
        roll.voters().forEach(voter -> lists.put(voter.title(), Etcdctl.members(voter.address())));
        return Expectation.of(
                        "every etcd member to know of this one",
                        List.copyOf(lists.values()),
                        seen -> lists.entrySet().stream()
                                .filter(list -> !seen.get(list.getValue())
                                        .ignoringUnknown()
                                        .orElse(Set.of())
                                        .contains(Etcd.peerUrl(host)))
                                .map(list -> Finding.error("etcd-join", "an etcd member does not list the new one")
                                        .seen(list.getKey() + ": "
                                                + seen.get(list.getValue()).reason())
                                        .fix("this host must reach every member on TCP " + Etcd.CLIENT_PORT + " and "
                                                + Etcd.PEER_PORT))
                                .toList())
                .within(Duration.ofSeconds(30));
    }

    public static Finding noQuorum(String answers) {
        return Finding.error("etcd-quorum", "etcd has no quorum, and without one its members cannot change")
                .seen(answers)
                .fix("bring a majority of the members back: `status` says why each is down. If a majority is lost for"
                        + " good, " + SAVE_THE_SURVIVOR);
    }

    /** Why the cluster would not survive the removal of this member; empty if it would. */
    public static Optional<Finding> removal(EtcdRoll roll, EtcdRoll.Member member) {
        if (member.learner()) {
            return Optional.empty();
        }
        int left = roll.voters().size() - 1;
        if (left == 0) {
            return Optional.of(
                    Finding.error("last-host", "this is the last etcd member, and holds the cluster's data")
                            .seen(roll.summary())
                            .fix(
                                    "add another member with `up` first; to end the whole cluster, take a `provision backup` and run `provision reset`"));
        }
        int up = roll.upBesides(member).size();
        if (up > left / 2) {
            return Optional.empty();
        }
        return Optional.of(Finding.error("etcd-quorum", "removing this etcd member would lose the quorum")
                .seen((left / 2 + 1) + " of the " + left + " that would remain must be up, and " + up
                        + (up == 1 ? " is\n" : " are\n") + roll.summary())
                .fix("bring back the members that are down, or remove those first"));
    }

    /**
     * With one or two members every restart is an outage, so there is no quorum to protect. The members are those that
     * etcd lists; the inventory's stand in while it cannot.
     */
    public static Expectation quorumWithout(Site site, Machine host) {
        Map<String, Probe<Etcdctl.Status>> others = new TreeMap<>();
        site.addresses(Role.ETCD).forEach((name, address) -> others.put(name, Etcdctl.status(address)));
        others.remove(host.name());

        Probe<EtcdRoll> roll = Etcd.roll(site);
        List<Probe<?>> probes = Stream.<Probe<?>>concat(others.values().stream(), Stream.of(Etcdctl.OWN, roll))
                .toList();
        return Expectation.of("the other etcd members to hold a quorum", probes, seen -> {
                    Map<String, Optional<String>> troubles = new TreeMap<>();
                    Optional<EtcdRoll> listed = seen.get(roll).ignoringUnknown();
                    if (listed.isEmpty()) {
                        others.forEach((name, status) -> troubles.put(name, trouble(seen.get(status), Etcdctl.ALARMS)));
                    } else {
                        listed.get().voters().stream()
                                .filter(voter -> !voter.address().equals(host.accessIp()))
                                .forEach(voter -> troubles.put(voter.title(), apart(listed.get(), voter)));
                    }
                    return outOfService(seen.get(Etcdctl.OWN)) ? List.of() : restart(troubles);
                })
                .within(Duration.ofSeconds(15));
    }

    /** A member that follows an earlier leader does not hear the present one. */
    private static Optional<String> apart(EtcdRoll roll, EtcdRoll.Member voter) {
        return voter.up()
                ? roll.leader()
                        .filter(leader -> !voter.follows(leader))
                        .map(leader -> "it does not hear the leader, " + leader.title())
                : Optional.of(voter.trouble());
    }

    /** @param others what is wrong with each of the other voters, if anything */
    private static List<Finding> restart(Map<String, Optional<String>> others) {
        int quorum = (others.size() + 1) / 2 + 1;
        List<String> down = others.entrySet().stream()
                .flatMap(other -> other.getValue().map(reason -> other.getKey() + ": " + reason).stream())
                .toList();
        if (others.size() < quorum || others.size() - down.size() >= quorum) {
            return List.of();
        }
        return List.of(Finding.error(
                        "etcd-quorum", "restarting this etcd member would lose the quorum, so it was left as it is")
                .seen(quorum + " of " + (others.size() + 1) + " members must stay up\n" + String.join("\n", down))
                .fix(
                        "bring those members back first: `status` says why each is down, and `up` starts a stopped one. Those that run must reach each other on TCP "
                                + Etcd.PEER_PORT));
    }

    /** Only a clear answer counts: a slow member may still be holding the quorum up. */
    private static boolean outOfService(Observation<Etcdctl.Status> answer) {
        return answer.fold(
                status -> !status.hasLeader() || status.learner(), why -> why.contains("nothing accepts connections"));
    }

    private static Optional<String> trouble(Observation<Etcdctl.Status> answer, Set<String> tolerated) {
        return answer.fold(
                status -> status.errors().stream()
                        .filter(error -> tolerated.stream().noneMatch(error::contains))
                        .reduce((first, next) -> first + "; " + next)
                        .or(() -> Optional.of("it has no leader").filter(reason -> !status.hasLeader())),
                why -> Optional.of(why.lines().reduce((first, last) -> last).orElse("no answer")));
    }
}
