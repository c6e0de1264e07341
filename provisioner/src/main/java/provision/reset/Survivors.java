package provision.reset;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import provision.checks.PeerLinks;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Etcdctl;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** A reset of some hosts leaves the others a quorum and a control plane. */
final class Survivors implements Check {
    private static final String HERE = "127.0.0.1";

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> {
            Map<String, List<Probe<?>>> probes = new LinkedHashMap<>();
            PeerLinks links = new PeerLinks(staying(site, Role.ETCD));
            links.staying()
                    .forEach(host -> probes.put(
                            host.name(),
                            Stream.concat(Stream.of(Etcdctl.OWN, Etcdctl.members(HERE)), links.probes(host).stream())
                                    .toList()));
            return probes;
        });
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Machine> leaving = site.targeted().stream()
                .filter(host -> host.record().isPresent())
                .toList();
        // A host that was not looked at may be in the cluster.
        List<String> others = site.cluster().nodes().stream()
                .map(Node::name)
                .filter(name -> !site.targets().contains(name))
                .filter(name -> !site.machines().containsKey(name)
                        || site.machines().get(name).record().isPresent())
                .toList();
        if (leaving.isEmpty() || others.isEmpty()) {
            return List.of();
        }
        if (leaving.stream().anyMatch(host -> host.is(Role.ETCD))) {
            List<Finding> quorum = quorum(site, leaving, seen);
            if (!quorum.isEmpty()) {
                return quorum;
            }
        }
        if (leaving.stream().anyMatch(host -> host.is(Role.CONTROL_PLANE))
                && staying(site, Role.CONTROL_PLANE).isEmpty()) {
            return List.of(refusal(
                    "this reset would leave the other hosts without a control plane, and the cluster without its keys",
                    "outside --limit: " + String.join(", ", others) + "; none is a control-plane host that answers"));
        }
        return leaving.stream()
                .map(host -> Finding.warning("reset-partial", "the rest of the cluster will go on counting on the host")
                        .on(host.name())
                        .seen("a reset drains nothing, and leaves the Node object"
                                + (host.is(Role.ETCD) ? " and the etcd membership" : ""))
                        .fix("to take the host out for good, use `provision remove-node`"))
                .toList();
    }

    private static List<Finding> quorum(Site site, List<Machine> leaving, Map<String, Observations> seen) {
        List<Machine> serving = staying(site, Role.ETCD).stream()
                .filter(host ->
                        host.answers(seen).get(Etcdctl.OWN).is(status -> status.hasLeader() && !status.learner()))
                .toList();
        Set<String> members = serving.stream()
                .flatMap(host -> host.answers(seen).get(Etcdctl.members(HERE)).ignoringUnknown().stream())
                .findFirst()
                .orElse(Set.of());
        int size = members.isEmpty() ? site.cluster().with(Role.ETCD).size() : members.size();
        boolean outAlready = !members.isEmpty()
                && leaving.stream().noneMatch(host -> members.contains(Etcd.peerUrl(host.accessIp())));
        if (outAlready) {
            return List.of();
        }
        if (serving.size() > size / 2) {
            return new PeerLinks(serving)
                    .judge("reset-quorum", host -> true, seen).stream().toList();
        }
        return List.of(refusal(
                "this reset would leave the other hosts without an etcd quorum",
                (size / 2 + 1) + " of " + size + " members must stay up; outside --limit these serve: "
                        + (serving.isEmpty()
                                ? "none"
                                : String.join(
                                        ", ",
                                        serving.stream().map(Machine::name).toList()))));
    }

    private static Finding refusal(String message, String evidence) {
        return Finding.error("reset-quorum", message)
                .seen(evidence)
                .fix(
                        "to take a host out of a cluster that goes on, use `provision remove-node`; to end the cluster,"
                                + " take a `provision backup` and leave --limit out, or pass --skip-check reset-quorum if the other hosts are dead");
    }

    private static List<Machine> staying(Site site, Role role) {
        return site.with(role).stream()
                .filter(host ->
                        !site.targets().contains(host.name()) && host.record().isPresent())
                .toList();
    }
}
