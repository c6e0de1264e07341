package provision.checks;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Machine;

/**
 * The paths between the etcd members that are to stay. While the one that leaves is their leader, each looks healthy
 * although they cannot reach each other.
 */
public record PeerLinks(List<Machine> staying) {
    public List<Probe<?>> probes(Machine from) {
        return staying.stream()
                .filter(to -> staying.contains(from) && !to.equals(from))
                .<Probe<?>>map(PeerLinks::knock)
                .toList();
    }

    private static Probe<String> knock(Machine to) {
        return Probe.text(Script.of("listens", to.accessIp(), String.valueOf(Etcd.PEER_PORT)));
    }

    /** Only of those that serve: the members that are down are counted as such elsewhere. */
    public Optional<Finding> judge(String id, Predicate<Machine> serves, Map<String, Observations> seen) {
        List<Machine> up = staying.stream().filter(serves).toList();
        List<String> cut = up.stream()
                .flatMap(from -> up.stream()
                        .filter(to -> !to.equals(from)
                                && from.answers(seen).get(knock(to)).isUnknown())
                        .map(to -> from.name() + " does not reach " + to.name() + " at " + to.accessIp() + ":"
                                + Etcd.PEER_PORT))
                .toList();
        return cut.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.error(id, "the etcd members that would remain cannot all reach each other")
                        .seen(String.join("\n", cut))
                        .fix("open TCP " + Etcd.PEER_PORT + " between them first"));
    }
}
