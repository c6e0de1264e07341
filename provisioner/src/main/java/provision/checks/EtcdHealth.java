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
                                .map(reason -> List.of(ServiceHealth.notReady("etcd", reason)))
                                .orElse(List.of()))
                .within(ServiceHealth.PATIENCE);
    }

    public static Expectation members(Site site) {
        Probe<Set<String>> members = Etcdctl.members(HERE);
        Set<String> expected = site.addresses(Role.ETCD).values().stream()
                .map(address -> Ports.url(address, Ports.ETCD_PEER))
                .collect(Collectors.toCollection(TreeSet::new));
        return Expectation.of("etcd to list its members", List.of(members), seen -> {
                    Observation<Set<String>> actual = seen.get(members);
                    return actual.value().equals(Optional.of(expected))
                            ? List.of()
                            : List.of(
                                    Finding.error("etcd-members", "etcd's members are not those of the inventory")
                                            .seen("etcd has "
                                                    + actual.value()
                                                            .map(Set::toString)
                                                            .orElse(actual.reason()) + "; the inventory has "
                                                    + expected)
                                            .fix(
                                                    "make the etcd group list exactly the members, or take a stray one out with `etcdctl member remove`"));
                })
                .within(Duration.ofSeconds(10));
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
                    return List.of(Finding.error(
                                    "etcd-quorum",
                                    "restarting this etcd member would lose the quorum, so it was left as it is")
                            .seen(quorum + " of " + (others.size() + 1) + " members must stay up\n"
                                    + String.join("\n", down))
                            .fix("bring those members back first"));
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
