package provision.checks;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.components.Ports;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Probe;
import provision.kube.Etcdctl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** etcd's leader, members and quorum. */
public final class EtcdHealth {
    private static final String HERE = "127.0.0.1";

    private EtcdHealth() {}

    public static Expectation serving() {
        Probe<Etcdctl.Status> status = Etcdctl.status(HERE);
        return Expectation.of(
                        "etcd to have a leader",
                        List.of(status),
                        seen -> trouble(seen.get(status))
                                .map(reason -> List.of(
                                        ServiceHealth.notReady("etcd", reason).fix(remedy(reason))))
                                .orElse(List.of()))
                .within(ServiceHealth.PATIENCE);
    }

    /** Empty where the member's own log is the best guide. */
    private static String remedy(String trouble) {
        if (trouble.contains("NOSPACE")) {
            return "the database has reached its quota and takes no writes: run `etcdctl compact REVISION`, `etcdctl defrag` and"
                    + " `etcdctl alarm disarm`, or raise --quota-backend-bytes in etcd_extra_args and then disarm";
        }
        return trouble.contains("no leader")
                ? "a majority of the members must run and reach each other on TCP " + Ports.ETCD_PEER
                        + ": start those that are down, and open that port between them"
                : "";
    }

    public static Expectation members(Site site) {
        Probe<Set<String>> members = Etcdctl.members(HERE);
        Set<String> expected = site.addresses(Role.ETCD).values().stream()
                .map(address -> Ports.url(address, Ports.ETCD_PEER))
                .collect(Collectors.toCollection(TreeSet::new));
        return Expectation.of(
                        "etcd to list its members", List.of(members), seen -> compare(seen.get(members), expected))
                .within(Duration.ofSeconds(10));
    }

    private static List<Finding> compare(Observation<Set<String>> actual, Set<String> expected) {
        if (actual.value().isEmpty()) {
            return List.of(Finding.error("etcd-members", "etcd's members could not be listed")
                    .seen(actual.reason())
                    .fix("etcd answered a moment ago, so look in its log for a restart, a lost leader or a slow disk"));
        }
        Set<String> members = actual.value().get();
        if (members.equals(expected)) {
            return List.of();
        }
        return List.of(Finding.error("etcd-members", "etcd's members are not those of the inventory")
                .seen("etcd has " + members + "; the inventory has " + expected)
                .fix(
                        members.containsAll(expected)
                                ? "add the other member's host to the etcd group; or, if it is a stray, take its id from"
                                        + " `etcdctl member list` and run `etcdctl member remove ID`"
                                : "make the etcd group list exactly the members: `up` does not add or move any"));
    }

    /** With one or two members every restart is an outage, so there is no quorum to protect. */
    public static Expectation quorumWithout(Site site, Machine host) {
        Map<String, Probe<Etcdctl.Status>> others = new TreeMap<>();
        site.addresses(Role.ETCD).forEach((name, address) -> others.put(name, Etcdctl.status(address)));
        int quorum = others.size() / 2 + 1;
        others.remove(host.name());
        Probe<Etcdctl.Status> own = Etcdctl.status(HERE);
        List<Probe<?>> probes = Stream.<Probe<?>>concat(others.values().stream(), Stream.of(own))
                .toList();
        return Expectation.of("the other etcd members to hold a quorum", probes, seen -> {
                    List<String> down = others.entrySet().stream()
                            .flatMap(other ->
                                    trouble(seen.get(other.getValue()))
                                            .map(reason -> other.getKey() + ": " + reason)
                                            .stream())
                            .toList();
                    if (others.size() < quorum
                            || others.size() - down.size() >= quorum
                            || outOfService(seen.get(own))) {
                        return List.of();
                    }
                    return List.of(
                            Finding.error(
                                            "etcd-quorum",
                                            "restarting this etcd member would lose the quorum, so it was left as it is")
                                    .seen(quorum + " of " + (others.size() + 1) + " members must stay up\n"
                                            + String.join("\n", down))
                                    .fix(
                                            "bring those members back first: `status` says why each is down, and `up` starts a stopped one"));
                })
                .within(Duration.ofSeconds(15));
    }

    /** Only a clear answer counts: a slow member may still be holding the quorum up. */
    private static boolean outOfService(Observation<Etcdctl.Status> answer) {
        return answer.value()
                .map(status -> !status.hasLeader())
                .orElse(answer.reason().contains("nothing accepts connections"));
    }

    private static Optional<String> trouble(Observation<Etcdctl.Status> answer) {
        return answer.value()
                .map(status -> !status.errors().isEmpty()
                        ? Optional.of(String.join("; ", status.errors()))
                        : Optional.of("it has no leader").filter(reason -> !status.hasLeader()))
                .orElseGet(() -> Optional.of(
                        answer.reason().lines().reduce((first, last) -> last).orElse("no answer")));
    }
}
