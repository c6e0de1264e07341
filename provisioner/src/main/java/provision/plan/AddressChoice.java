package provision.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.cluster.Node;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.HostFacts;
import provision.host.HostRecord;

/** Works out which of a host's addresses the cluster uses. */
public final class AddressChoice {
    private static final Pattern VIRTUAL =
            Pattern.compile("(cni|flannel|docker|br-|virbr|kube-|cali|cilium|tunl|nodelocal|podman|lxdbr).*");

    /** What VirtualBox and QEMU give every guest behind their NAT: no other host can reach it. */
    private static final String GUEST_NAT = "10.0.2.15";

    private AddressChoice() {}

    /**
     * The inventory's {@code ip} or interface; else the address of an earlier run, the one that SSH goes to, or the
     * default route's. An address that other hosts have too, as behind Vagrant's NAT, is passed over.
     */
    public static HostFacts.Address choose(
            Node node, HostFacts facts, Optional<HostRecord> record, List<HostFacts> others) {
        if (node.ip() != null) {
            return named(node, facts, "ip", node.ip(), HostFacts.Address::ip);
        }
        if (node.flannelInterface() != null) {
            return named(node, facts, "flannel_interface", node.flannelInterface(), HostFacts.Address::link);
        }
        Optional<HostFacts.Address> earlier = facts.addresses().stream()
                .filter(address -> record.map(HostRecord::address).equals(Optional.of(address.ip())))
                .findFirst();
        if (earlier.isPresent()) {
            return earlier.get();
        }
        Set<String> taken = others.stream()
                .flatMap(other -> other.addresses().stream())
                .map(HostFacts.Address::ip)
                .collect(Collectors.toSet());
        List<HostFacts.Address> own = facts.addresses().stream()
                .filter(address -> !taken.contains(address.ip()))
                .toList();
        Stream<HostFacts.Address> preferred = Stream.of(
                        Optional.ofNullable(node.accessIp()),
                        Optional.of(node.ssh().address()),
                        facts.defaultAddress().map(HostFacts.Address::ip).filter(ip -> !ip.equals(GUEST_NAT)))
                .flatMap(Optional::stream)
                .flatMap(ip -> own.stream().filter(address -> address.ip().equals(ip)));
        Stream<HostFacts.Address> rest = own.stream()
                .filter(address -> !isVirtual(address.link()))
                .sorted(Comparator.comparing(
                                (HostFacts.Address address) -> address.ip().equals(GUEST_NAT))
                        .thenComparing(address ->
                                taken.stream().noneMatch(new Cidr(address.ip(), address.prefix())::contains)));
        return Stream.concat(preferred, rest)
                .findFirst()
                .orElseThrow(() ->
                        new Failure(Finding.error("host-address", "the host has no IPv4 address that is its alone")
                                .seen(list(facts) + (facts.addresses().isEmpty() ? "" : "; other hosts have the same"))
                                .from(node.origin(""))
                                .fix("give it an address on a network that all hosts share, and name that in `ip`")));
    }

    private static HostFacts.Address named(
            Node node, HostFacts facts, String variable, String value, Function<HostFacts.Address, String> part) {
        return facts.addresses().stream()
                .filter(address -> part.apply(address).equals(value))
                .findFirst()
                .orElseThrow(() -> new Failure(Finding.error(
                                "host-address", "`" + variable + "` matches none of the host's interfaces")
                        .seen(variable + " is " + value + "; " + list(facts))
                        .from(node.origin(variable))
                        .fix("set it to one of those, or remove it; an address behind NAT goes in `access_ip`")));
    }

    private static String list(HostFacts facts) {
        return facts.addresses().isEmpty()
                ? "the host has no global IPv4 address"
                : facts.addresses().stream()
                        .map(address -> address.ip() + " on " + address.link())
                        .collect(Collectors.joining(", ", "the host has ", ""));
    }

    /** Whether a link is one of those that pods, containers or guests are behind. */
    public static boolean isVirtual(String link) {
        return VIRTUAL.matcher(link).matches();
    }
}
