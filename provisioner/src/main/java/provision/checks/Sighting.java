package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.host.HostRecord;
import provision.kube.EtcdRoll;
import provision.kube.KubeNode;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * A sign that some machine plays a part in the cluster.
 *
 * @param daemon etcd, the apiserver or the kubelet
 * @param line what etcd or the API say of it; empty for a mere lead, which counts only once the daemon is found
 */
record Sighting(String name, String address, Component daemon, String line) {
    private static final String CONTROL_PLANE_LABEL = "node-role.kubernetes.io/control-plane";
    private static final List<Component> DAEMONS = List.of(Component.ETCD, Component.APISERVER, Component.KUBELET);

    /** The hosts' records only say where to look, which matters when there is no quorum to ask. */
    static List<Sighting> all(Site site, List<EtcdRoll> rolls, List<KubeNode> nodes) {
        List<Sighting> all = new ArrayList<>();
        rolls.stream()
                .flatMap(roll -> roll.members().stream())
                .forEach(member -> all.add(new Sighting(
                        member.title(), member.address(), Component.ETCD, "etcd has " + member.summary())));
        for (KubeNode node : nodes) {
            all.add(new Sighting(
                    node.name(),
                    node.lastAddress(),
                    Component.KUBELET,
                    "Node " + node.name() + " at " + node.lastAddress() + " is "
                            + (node.notReady().isEmpty() ? "Ready" : "not Ready")));
            if (node.json().at("/metadata/labels").has(CONTROL_PLANE_LABEL)
                    && !node.lastAddress().isEmpty()) {
                all.add(lead(node.name(), node.lastAddress(), Component.APISERVER));
            }
        }
        for (Machine host : site.members()) {
            HostRecord record = host.record().orElseThrow();
            record.etcd().forEach((name, address) -> all.add(lead(name, address, Component.ETCD)));
            record.controlPlane().forEach((name, address) -> all.add(lead(name, address, Component.APISERVER)));
            DAEMONS.stream()
                    .filter(daemon -> host.facts().served().contains(daemon.binary()))
                    .forEach(daemon -> all.add(lead(host.name(), host.accessIp(), daemon)));
        }
        return all.stream().distinct().toList();
    }

    private static Sighting lead(String name, String address, Component daemon) {
        return new Sighting(name.toLowerCase(Locale.ROOT), address, daemon, "");
    }

    /** The inventory's host for this very machine. A namesake that was put in its place is another. */
    Optional<Node> listed(Site site) {
        return site.cluster().nodes().stream().filter(node -> is(site, node)).findFirst();
    }

    private boolean is(Site site, Node node) {
        Machine host = site.machines().get(node.name());
        if (host == null) {
            return node.nodeName().equals(name)
                    || (unnamed() && address.equals(site.addresses().get(node.name())));
        }
        boolean named = node.nodeName().equals(name)
                || host.record().map(HostRecord::nodeName).filter(name::equals).isPresent();
        return (named || unnamed()) && (has(host) || remembered(host));
    }

    /** An etcd member that has never started goes by its address. */
    private boolean unnamed() {
        return name.equals(address);
    }

    /** Whether the address leads to that host now. */
    boolean has(Machine host) {
        return host.accessIp().equals(address)
                || host.facts().addresses().stream().anyMatch(own -> own.ip().equals(address));
    }

    private boolean remembered(Machine host) {
        return host.record().stream()
                .flatMap(record -> Stream.of(
                        record.address(),
                        record.etcd().get(host.name()),
                        record.controlPlane().get(host.name())))
                .anyMatch(address::equals);
    }

    /** Whether the inventory's groups give that host this daemon. */
    boolean fits(Node node) {
        return switch (daemon) {
            case ETCD -> node.is(Role.ETCD);
            case APISERVER -> node.is(Role.CONTROL_PLANE);
            default -> node.is(Role.CONTROL_PLANE) || node.is(Role.WORKER);
        };
    }

    /** As {@code who-answers.sh} takes it. */
    String question() {
        return daemon.binary() + " " + address;
    }
}
