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
    /** To whom a port is opened. */
    public enum Reach {
        ANYONE,
        /** The host's subnet, and single sources beyond it. */
        SUBNET,
        SOURCES
    }

    /**
     * A port, and those who connect to it.
     */
    public record Port(int number, String protocol, String purpose, List<Cidr> sources, Reach reach) {
        public boolean narrow() {
            return reach != Reach.ANYONE;
        }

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
                    everyAddress(site, host, Role.CONTROL_PLANE, Role.ETCD),
                    Reach.SOURCES));
            ports.add(new Port(
                    Ports.ETCD_PEER, "tcp", "etcd's peers", everyAddress(site, host, Role.ETCD), Reach.SOURCES));
        }
        List<Cidr> nodes = peers(site, host, Role.CONTROL_PLANE, Role.WORKER);
        // A pod reaches its own node from its own address, and the others from its node's.
        List<Cidr> nodesAndPods =
                Stream.concat(nodes.stream(), Stream.of(site.network().pods())).toList();
        if (host.is(Role.CONTROL_PLANE)) {
            ports.add(new Port(Ports.APISERVER, "tcp", "the apiserver", nodesAndPods, Reach.ANYONE));
        }
        boolean overlay = Kernel.usesVxlan(site.network());
        boolean node = host.node().runsPods();
        if (node) {
            ports.add(new Port(
                    Ports.KUBELET, "tcp", "the kubelet", nodesAndPods, nodes.isEmpty() ? Reach.SUBNET : Reach.ANYONE));
        }
        if (node && overlay) {
            ports.add(new Port(Ports.VXLAN, "udp", "flannel's VXLAN", nodes, Reach.SUBNET));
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

    /** A host that has an {@code access_ip} may still call from its own address. */
    private static List<Cidr> everyAddress(Site site, Machine host, Role... roles) {
        Stream<Cidr> bound = site.cluster().nodes().stream()
                .filter(node ->
                        !node.name().equals(host.name()) && Stream.of(roles).anyMatch(node::is))
                .flatMap(node -> Optional.ofNullable(site.machines().get(node.name()))
                        .map(Machine::ip)
                        .or(() -> Optional.ofNullable(node.ip()))
                        .flatMap(Cidr::parse)
                        .stream());
        return Stream.concat(peers(site, host, roles).stream(), bound)
                .distinct()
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

    /** The ranges to which a narrow port is opened for these sources. */
    List<Cidr> admitting(Port port, List<Cidr> sources) {
        return sources.stream()
                .map(source -> port.reach() == Reach.SUBNET && subnet.contains(source.toString()) ? subnet : source)
                .distinct()
                .toList();
    }
}
