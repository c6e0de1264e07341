package provision.membership;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.kube.EtcdRoll;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * The host that the operator named.
 *
 * @param name the inventory's name for it; as typed if the inventory does not list it
 */
record Leaver(String name, Optional<Node> listed) {
    static Leaver named(String typed, Cluster cluster) {
        Optional<Node> listed = cluster.nodes().stream()
                .filter(node -> node.name().equalsIgnoreCase(typed))
                .findFirst();
        return new Leaver(listed.map(Node::name).orElse(typed), listed);
    }

    String nodeName() {
        return listed.map(Node::nodeName).orElse(name.toLowerCase(Locale.ROOT));
    }

    boolean is(Role role) {
        return listed.filter(node -> node.is(role)).isPresent();
    }

    /** Present if it was reached, and this cluster set it up. */
    Optional<Machine> machine(Site site) {
        return Optional.ofNullable(site.machines().get(name))
                .filter(host -> host.record().isPresent());
    }

    /** The reached hosts that stay. */
    List<Machine> others(Site site, Role role) {
        return site.with(role).stream()
                .filter(host -> !host.name().equals(name))
                .toList();
    }

    /** A member that has never started has no name yet, only its address. */
    Optional<EtcdRoll.Member> member(Site site, EtcdRoll roll) {
        return roll.named(nodeName())
                .or(() -> Optional.ofNullable(site.machines().get(name))
                        .map(Machine::accessIp)
                        .or(() -> Optional.ofNullable(site.addresses().get(name)))
                        .flatMap(roll::named));
    }

    /** Whether it is, or by the others' records was, of the control plane. */
    boolean heldKeys(Site site) {
        return site.members().stream()
                .flatMap(host -> host.record().orElseThrow().controlPlane().keySet().stream())
                .anyMatch(name::equalsIgnoreCase);
    }

    /** Its address as a control-plane or etcd host, which the others remember until the next {@code up}. */
    Optional<String> remembered(Site site) {
        return site.machines().values().stream()
                .flatMap(host -> host.record().stream())
                .flatMap(record -> Stream.of(record.controlPlane(), record.etcd()))
                .flatMap(group -> group.entrySet().stream())
                .filter(entry -> entry.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
