package provision.components;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.plan.Listener;
import provision.plan.Listener.Reach;
import provision.plan.Machine;
import provision.plan.PodNetwork;
import provision.plan.Site;

/**
 * What a host's firewall must let through.
 *
 * @param link the interface on which the other hosts reach it
 * @param overlay the link by which other nodes' pods come in; empty where their packets arrive as they are
 * @param nodes the other hosts that run pods
 * @param pods the pod range; empty on a host without pods
 * @param vrrp whether the host takes part in holding a floating address
 */
public record FirewallRules(
        String link,
        Cidr subnet,
        List<Port> ports,
        Optional<Cidr> pods,
        Optional<String> overlay,
        List<Cidr> nodes,
        boolean vrrp) {

    /** Where VRRP's advertisements go. */
    static final String VRRP_GROUP = "224.0.0.18";

    static final String VRRP = "VRRP (the floating address)";

    /** A port, and those who connect to it. */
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

    public static FirewallRules into(Site site, Machine host) {
        List<Port> ports = site.footprint(host).listeners().stream()
                .flatMap(listener -> listener.access().map(access -> port(site, host, listener, access)).stream())
                .toList();
        Cidr own = new Cidr(host.ip(), host.address().prefix());
        return new FirewallRules(
                host.address().link(),
                new Cidr(own.nth(0), own.prefix()),
                ports,
                Optional.of(site.network().pods()).filter(any -> host.node().runsPods()),
                site.podNetwork().overlay().map(PodNetwork.Overlay::link),
                peers(site, others(site, host, Role.NODES)),
                host.is(Role.CONTROL_PLANE)
                        && !site.cluster().addOns().floatingAddress().isEmpty());
    }

    private static Port port(Site site, Machine host, Listener listener, Listener.Access access) {
        List<Node> clients = others(
                site,
                host,
                access.clients().stream()
                        .flatMap(client -> client.roles().stream())
                        .collect(Collectors.toSet()));
        List<Cidr> peers = peers(site, clients);
        Stream<Cidr> further =
                switch (access.reach()) {
                    // A host that has an access_ip may still call from its own address.
                    case SOURCES ->
                        clients.stream()
                                .flatMap(node ->
                                        Optional.ofNullable(site.machines().get(node.name()))
                                                .map(Machine::ip)
                                                .or(() -> Optional.ofNullable(node.ip()))
                                                .flatMap(Cidr::parse)
                                                .stream());
                    case SUBNET -> Stream.empty();
                    // A pod reaches its own node from its own address, and the others from its node's.
                    case ANYONE, CLUSTER, WITHIN -> Stream.of(site.network().pods());
                };
        Reach reach = access.reach() != Reach.CLUSTER ? access.reach() : peers.isEmpty() ? Reach.SUBNET : Reach.ANYONE;
        return new Port(
                listener.at().port(),
                listener.protocol(),
                access.purpose(),
                Stream.concat(peers.stream(), further).distinct().toList(),
                reach);
    }

    private static List<Node> others(Site site, Machine host, Set<Role> roles) {
        return site.cluster().nodes().stream()
                .filter(node ->
                        !node.name().equals(host.name()) && roles.stream().anyMatch(node::is))
                .toList();
    }

    /** A host outside the limit was not asked, so its address is what the inventory says, if it says. */
    private static List<Cidr> peers(Site site, List<Node> nodes) {
        return nodes.stream()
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
