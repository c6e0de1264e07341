package provision.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.EtcdRoll;
import provision.kube.Etcdctl;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * Compares the etcd group with the members that etcd itself lists. Hosts outside the limit are asked too, because they
 * may be the only ones that know.
 */
public final class EtcdMembership implements Check {
    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> {
            Map<String, List<Probe<?>>> probes = new HashMap<>();
            if (Etcd.established(site)) {
                site.with(Role.ETCD).forEach(host -> probes.put(host.name(), List.of(Etcd.founders(host))));
                Etcd.veterans(site)
                        .forEach(host -> probes.put(
                                host.name(),
                                List.of(Etcd.founders(host), Etcd.roll(site), Etcdctl.OWN, EtcdSplit.data(host))));
            }
            return probes;
        });
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        if (!Etcd.established(site)) {
            return List.of();
        }
        Optional<EtcdRoll> roll = roll(site, seen);
        Function<Machine, Observation<String>> data = host -> host.answers(seen).get(Etcd.founders(host));
        List<Machine> hosts =
                site.targeted().stream().filter(host -> host.is(Role.ETCD)).toList();
        List<Finding> findings = new ArrayList<>();
        hosts.forEach(host ->
                standing(host, host.answers(seen), roll).ifPresent(finding -> findings.add(finding.on(host.name()))));
        List<Machine> empty =
                hosts.stream().filter(host -> data.apply(host).isAbsent()).toList();
        if (roll.isPresent()) {

            empty.forEach(host -> obstacle(site, host, roll.get()).ifPresent(findings::add));
        } else if (findings.isEmpty()
                && empty.size() == site.cluster().with(Role.ETCD).size()) {
            empty.forEach(host -> findings.add(Finding.error(
                            "etcd-data-lost", "the cluster has run before, and no host of the etcd group has its data")
                    .on(host.name())
                    .seen("there is no log in " + Etcd.logDir(host))
                    .fix("list the hosts that hold the data in the etcd group, or mount their disks; if it is gone,"
                            + " `provision restore FILE` brings back a backup")));
        } else {
            majorityLost(site, seen).ifPresent(findings::add);
        }
        return findings;
    }

    /** Those that have their data are too few to elect a leader, so nothing that {@code up} does would bring one. */
    private static Optional<Finding> majorityLost(Site site, Map<String, Observations> seen) {
        Function<Machine, Observations> of = host -> host.answers(seen);
        Map<Boolean, List<Machine>> empty = site.with(Role.ETCD).stream()
                .collect(Collectors.partitioningBy(
                        host -> of.apply(host).get(Etcd.founders(host)).isAbsent()));
        List<Machine> survivors = empty.getOrDefault(false, List.of());
        int holders = site.cluster().with(Role.ETCD).size()
                - empty.getOrDefault(true, List.of()).size();
        // A record also lists the hosts that were yet to join, unless the run that wrote it went to its end.
        boolean lost = !survivors.isEmpty()
                && survivors.stream()
                        .allMatch(host -> of.apply(host)
                                        .get(Etcdctl.OWN)
                                        .ignoringUnknown()
                                        .map(status -> !status.hasLeader())
                                        .orElse(host.facts().verified())
                                && host.record()
                                        .filter(record ->
                                                2 * holders <= record.etcd().size())
                                        .isPresent());
        if (!lost) {
            return Optional.empty();
        }
        String names = survivors.stream().map(Machine::name).collect(Collectors.joining(", "));
        return Optional.of(Finding.error("etcd-quorum", "too few etcd members have their data to form a quorum")
                .seen("with data: " + names + "\nof the members "
                        + String.join(
                                ", ",
                                survivors.get(0).record().orElseThrow().etcd().keySet()))
                .fix(
                        "if the others are only off, unlisted or without their disks, bring them back. If their data is gone,"
                                + " leave " + names + " as it is, with etcd running, and "
                                + EtcdHealth.SAVE_THE_SURVIVOR)
                .then("provision backup survivor.backup --skip-check backup-quorum"));
    }

    /** The list that any of the hosts got for {@link Etcd#roll}. */
    public static Optional<EtcdRoll> roll(Site site, Map<String, Observations> seen) {
        return Etcd.veterans(site).stream()
                .flatMap(host -> host.answers(seen).get(Etcd.roll(site)).ignoringUnknown().stream())
                .findFirst();
    }

    /** The same judgement of one host, for {@code status}. */
    public static Expectation inGoodStanding(Site site, Machine host) {
        return Expectation.of(
                "etcd to know this member",
                List.of(Etcd.founders(host), Etcd.roll(site), Etcdctl.OWN, EtcdSplit.data(host)),
                seen -> standing(host, seen, seen.get(Etcd.roll(site)).ignoringUnknown()).stream()
                        .toList());
    }

    /** Another cluster's list says nothing of this member. {@link EtcdSplit} reports that. */
    private static Optional<Finding> standing(Machine host, Observations seen, Optional<EtcdRoll> roll) {
        boolean split = roll.flatMap(list -> EtcdSplit.clusterOf(host, seen).filter(own -> !own.equals(list.cluster())))
                .isPresent();
        return split ? Optional.empty() : standing(host, seen.get(Etcd.founders(host)), roll);
    }

    /** What keeps a host from running as the member that it is, or from joining as a new one. */
    public static Optional<Finding> standing(Machine host, Observation<String> data, Optional<EtcdRoll> roll) {
        Optional<EtcdRoll.Member> own = roll.flatMap(list -> list.at(host.accessIp()));
        Optional<EtcdRoll.Member> namesake =
                roll.flatMap(list -> list.named(host.node().nodeName()));
        if (own.isEmpty() && namesake.isPresent()) {
            return Optional.of(Finding.error("etcd-members", "etcd has a member of this name at another address")
                    .seen(namesake.get().summary() + "\nthe inventory has " + Etcd.peerUrl(host))
                    .fix("put the address back; or, to move or replace the member, run `provision remove-node "
                            + host.name() + "` and then `up`"));
        }
        boolean counted = roll.isPresent()
                ? own.filter(EtcdRoll.Member::hasVoted).isPresent()
                : host.facts().served().contains("etcd");
        if (counted && data.isUnknown()) {
            return Optional.of(Finding.unknown(
                            "etcd-data-lost", "could not find out whether this etcd member still has its data")
                    .seen(data.reason())
                    .fix("check that " + Etcd.dataDir(host) + "/member can be listed, and that its disk is mounted"));
        }
        if (counted && data.isAbsent()) {
            return Optional.of(lost(
                    host,
                    own.filter(member -> roll.orElseThrow().upBesides(member).size()
                                    > roll.orElseThrow().voters().size() / 2)
                            .isPresent()));
        }
        if (roll.isPresent() && own.isEmpty() && data.isPresent()) {
            return Optional.of(
                    Finding.error("etcd-member-removed", "this host was removed from etcd, and still has its old data")
                            .seen(Etcd.dataDir(host) + "/member exists, and etcd has no member at " + Etcd.peerUrl(host)
                                    + "\n" + roll.get().summary())
                            .fix("the members have all that it has. Run `provision remove-node " + host.name()
                                    + "`; then take it out of the inventory, or run `up` to have it join afresh"));
        }
        return Optional.empty();
    }

    private static Finding lost(Machine host, boolean othersServe) {
        String rejoin = "`provision up --skip-check etcd-data-lost` drops the member and has the host join afresh";
        return Finding.error("etcd-data-lost", "this etcd member has run before, and its data is gone")
                .seen("there is no log in " + Etcd.logDir(host))
                .fix("mount the folder if its disk is missing. If the data is gone for good, "
                        + (othersServe
                                ? "the other members have it: " + rejoin
                                : "and a majority of the members still have theirs, " + rejoin
                                        + "; with no such majority, " + EtcdHealth.SAVE_THE_SURVIVOR));
    }

    /** etcd takes a new member only while every voter is up and no other is learning. This run starts its own hosts. */
    public static Optional<Finding> obstacle(Site site, Machine host, EtcdRoll roll) {
        Set<String> started = site.targeted().stream()
                .filter(other -> other.is(Role.ETCD))
                .map(Machine::accessIp)
                .collect(Collectors.toSet());
        boolean lateFounder = roll.at(host.accessIp())
                .filter(own -> !own.learner() && !own.hasVoted())
                .isPresent();
        return roll.members().stream()
                .filter(member -> !lateFounder
                        && (member.learner() || !member.up())
                        && !started.contains(member.address())
                        && !member.name().equals(host.node().nodeName()))
                .findFirst()
                .map(member -> Finding.error(
                                "etcd-join",
                                "etcd takes no new member while another is "
                                        + (member.learner() ? "still a learner" : "down"))
                        .on(host.name())
                        .seen(member.summary())
                        .fix("bring " + member.title() + " up, in the inventory and within --limit; or, if it is gone"
                                + " for good, run `provision remove-node " + member.title() + "` first"));
    }
}
