package provision.checks;

import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.diagnostic.Finding;
import provision.host.HostFacts;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.PodNetwork;
import provision.plan.Site;

/** The links that carry pod traffic must agree: in their MTU and, where nothing wraps the packets, in their subnet. */
final class NodeLinks implements Check {
    private static final int NAMES = 5;

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Machine> nodes = site.machines().values().stream()
                .filter(host -> host.node().runsPods())
                .toList();
        if (nodes.stream().noneMatch(host -> site.targets().contains(host.name()))) {
            return List.of();
        }
        return Stream.concat(
                        mtu(nodes).stream(),
                        site.podNetwork().oneSubnet().flatMap(need -> subnets(site, nodes, need)).stream())
                .toList();
    }

    private static Optional<Finding> mtu(List<Machine> nodes) {
        IntSummaryStatistics mtus =
                nodes.stream().mapToInt(host -> host.address().mtu()).summaryStatistics();
        if (mtus.getMin() == mtus.getMax()) {
            return Optional.empty();
        }
        return Optional.of(Finding.warning(
                        "mtu-mismatch",
                        "the nodes' links differ in MTU, so large packets between pods can vanish while small ones pass")
                .seen(grouped(
                        nodes,
                        host -> "MTU " + host.address().mtu() + " on "
                                + host.address().link()))
                .fix("give them all one that the network carries: `ip link set LINK mtu " + mtus.getMin()
                        + "`, and the same in the hosts' network configuration"));
    }

    private static Optional<Finding> subnets(Site site, List<Machine> nodes, PodNetwork.OneSubnet need) {
        Function<Machine, String> gateway = need.gateway();
        // Hosts of one subnet reach the same peers, so one of them is asked for all.
        Map<List<Cidr>, Machine> samples = new LinkedHashMap<>();
        nodes.forEach(host -> samples.putIfAbsent(adjacent(host, site.network().pods()), host));
        return samples.entrySet().stream()
                .flatMap(sample -> nodes.stream()
                        .filter(peer -> !peer.name().equals(sample.getValue().name()))
                        .filter(peer ->
                                sample.getKey().stream().noneMatch(range -> range.contains(gateway.apply(peer))))
                        .map(peer -> sample.getValue().name() + " is on no link with " + peer.name() + " ("
                                + gateway.apply(peer) + ")"))
                .findFirst()
                .map(
                        example -> Finding.error(
                                        "subnet-mismatch",
                                        need.title() + " needs all nodes on one subnet, and they are not")
                                .seen(example + "\n"
                                        + grouped(
                                                nodes,
                                                host -> subnet(host.address()).toString()))
                                .from(site.cluster().origin(need.variable()))
                                .fix(
                                        "use kube_network_plugin: flannel with flannel_backend_type: vxlan, which crosses routers; or set each node's `ip` to an address on a subnet that all share"));
    }

    private static List<Cidr> adjacent(Machine host, Cidr pods) {
        return Stream.concat(
                        host.facts().addresses().stream().map(NodeLinks::subnet),
                        IpRoute.of(host.facts()).stream()
                                .filter(IpRoute::direct)
                                .map(IpRoute::range))
                .filter(range -> !pods.contains(range.toString()))
                .distinct()
                .toList();
    }

    private static Cidr subnet(HostFacts.Address address) {
        return new Cidr(new Cidr(address.ip(), address.prefix()).nth(0), address.prefix());
    }

    private static String grouped(List<Machine> nodes, Function<Machine, String> trait) {
        return nodes.stream()
                .collect(Collectors.groupingBy(
                        trait, TreeMap::new, Collectors.mapping(Machine::name, Collectors.toList())))
                .entrySet()
                .stream()
                .map(group -> group.getKey() + ": " + names(group.getValue()))
                .collect(Collectors.joining("\n"));
    }

    private static String names(List<String> all) {
        return all.size() <= NAMES
                ? String.join(", ", all)
                : String.join(", ", all.subList(0, NAMES)) + " and " + (all.size() - NAMES) + " more";
    }
}
