package provision.components;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.cluster.Role;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * What a host's firewall must let through.
 *
 * @param link the interface on which the other hosts reach it
 * @param routed whether packets for its pods arrive as they are, and not inside the overlay's
 * @param pods the pod range; empty on a host without pods
 */
public record Traffic(String link, Cidr subnet, List<Port> ports, Optional<Cidr> pods, boolean routed) {
    /**
     * A port, and those who connect to it.
     *
     * @param narrow whether it is opened to those alone, and not to anyone
     */
    public record Port(int number, String protocol, String purpose, List<Cidr> sources, boolean narrow) {
        public String name() {
            return number + "/" + protocol;
        }

        /** Whether a list such as 22,2379:2380 or 2379-2380 holds it. */
        boolean among(String ranges) {
            return Stream.of(ranges.split(",", -1))
                    .filter(range -> range.matches("\\d{1,5}([-:]\\d{1,5})?"))
                    .map(range -> range.split("[-:]", -1))
                    .anyMatch(ends ->
                            Integer.parseInt(ends[0]) <= number && number <= Integer.parseInt(ends[ends.length - 1]));
        }
    }

    public static Traffic into(Site site, Machine host) {
        List<Port> ports = new ArrayList<>();
        if (host.is(Role.ETCD)) {
            ports.add(new Port(
                    Ports.ETCD_CLIENT,
                    "tcp",
                    "etcd's clients",
                    peers(site, host, Role.CONTROL_PLANE, Role.ETCD),
                    false));
            ports.add(new Port(Ports.ETCD_PEER, "tcp", "etcd's peers", peers(site, host, Role.ETCD), false));
        }
        List<Cidr> nodes = peers(site, host, Role.CONTROL_PLANE, Role.WORKER);
        // A pod reaches its own node from its own address, and the others from its node's.
        List<Cidr> nodesAndPods =
                Stream.concat(nodes.stream(), Stream.of(site.network().pods())).toList();
        if (host.is(Role.CONTROL_PLANE)) {
            ports.add(new Port(Ports.APISERVER, "tcp", "the apiserver", nodesAndPods, false));
        }
        boolean overlay = Kernel.usesVxlan(site.network());
        boolean node = host.node().runsPods();
        if (node) {
            ports.add(new Port(Ports.KUBELET, "tcp", "the kubelet", nodesAndPods, nodes.isEmpty()));
        }
        if (node && overlay) {
            ports.add(new Port(Ports.VXLAN, "udp", "flannel's VXLAN", nodes, true));
        }
        Cidr own = new Cidr(host.ip(), host.address().prefix());
        return new Traffic(
                host.address().link(),
                new Cidr(own.nth(0), own.prefix()),
                ports,
                node ? Optional.of(site.network().pods()) : Optional.empty(),
                !overlay);
    }

    /** The other nodes, on a host with pods. */
    List<Cidr> nodes() {
        return ports.stream()
                .filter(port -> port.number() == Ports.KUBELET)
                .flatMap(port -> port.sources().stream())
                .filter(source -> !pods.equals(Optional.of(source)))
                .toList();
    }

    /** A host outside the limit was not asked, so its address is what the inventory says, if it says. */
    private static List<Cidr> peers(Site site, Machine host, Role... roles) {
        return site.cluster().nodes().stream()
                .filter(node ->
                        !node.name().equals(host.name()) && Stream.of(roles).anyMatch(node::is))
                .flatMap(node -> Stream.of(
                                Optional.ofNullable(site.machines().get(node.name()))
                                        .map(Machine::accessIp),
                                Optional.ofNullable(site.addresses().get(node.name())),
                                Optional.ofNullable(node.accessIp()),
                                Optional.ofNullable(node.ip()),
                                Optional.of(node.ssh().address()))
                        .flatMap(address -> address.flatMap(Cidr::parse).stream())
                        .limit(1))
                .toList();
    }

    /** A narrow port, such as VXLAN's, which has no authentication, is opened only to the host's subnet and to single nodes beyond it. */
    List<Cidr> admitting(List<Cidr> sources) {
        return sources.stream()
                .map(source -> subnet.contains(source.toString()) ? subnet : source)
                .distinct()
                .toList();
    }
}
