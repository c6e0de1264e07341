package provision.checks;

import com.fasterxml.jackson.databind.JsonNode;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressSeqRange;
import inet.ipaddr.IPAddressString;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import provision.addons.Manifest;
import provision.addons.ObjectSet;
import provision.addons.ObjectSets;
import provision.cluster.AddOnSettings;
import provision.cluster.Cidr;
import provision.components.node.KubeProxy;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.host.Observations;
import provision.kube.Documents;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The addresses that MetalLB may hand out are well formed, belong to nothing else, and will be announced. */
final class AddressPools implements Check {
    private static final String ID = "address-pool";

    private record Range(Manifest pool, String text, IPAddressSeqRange addresses) {}

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Manifest> objects = site.blueprint().all(ObjectSet.class).stream()
                .flatMap(set -> set.objects().stream())
                .filter(object -> object.object().path("apiVersion").asText().startsWith("metallb.io/"))
                .toList();
        List<Manifest> pools = objects.stream()
                .filter(object -> object.kind().equals("IPAddressPool"))
                .toList();
        List<Finding> findings = new ArrayList<>();
        List<Range> ranges = new ArrayList<>();
        for (Manifest pool : pools) {
            for (JsonNode text : pool.object().at("/spec/addresses")) {
                parse(text.asText())
                        .map(addresses -> new Range(pool, text.asText(), addresses))
                        .ifPresentOrElse(
                                range -> {
                                    clash(site, range, ranges).ifPresent(findings::add);
                                    ranges.add(range);
                                },
                                () -> findings.add(
                                        error(
                                                        site,
                                                        pool,
                                                        "has a range that cannot be read, or that ends before it starts")
                                                .seen('"' + text.asText() + '"')
                                                .fix(
                                                        "write it as 198.51.100.240/28 or as 198.51.100.240-198.51.100.250, and a single address with /32")));
            }
        }
        if (site.cluster().addOns().isOn("metallb_enabled") && ObjectSets.allKnown(site)) {
            findings.addAll(announced(
                    site,
                    pools,
                    objects.stream()
                            .filter(object -> object.kind().endsWith("Advertisement"))
                            .toList()));
        }
        return findings;
    }

    static Optional<IPAddressSeqRange> parse(String text) {
        List<String> ends = Stream.of(text.split("-", -1)).map(String::strip).toList();
        if (!ends.stream()
                        .allMatch(end -> end.contains(":")
                                ? new IPAddressString(end).isIPv6()
                                : Cidr.parse(end).isPresent())
                || ends.size() != (text.contains("/") ? 1 : 2)) {
            return Optional.empty();
        }
        IPAddress first = new IPAddressString(ends.get(0)).getAddress();
        IPAddress last = new IPAddressString(ends.get(ends.size() - 1)).getAddress();
        if (ends.size() == 1) {
            return Optional.of(first.toPrefixBlock()
                    .getLower()
                    .spanWithRange(first.toPrefixBlock().getUpper()));
        }
        return first.isIPv4() == last.isIPv4() && first.compareTo(last) <= 0
                ? Optional.of(first.spanWithRange(last))
                : Optional.empty();
    }

    /** A Service that got a node's or the router's address would take its traffic. */
    private static Optional<Finding> clash(Site site, Range range, List<Range> earlier) {
        Map<String, String> taken = new LinkedHashMap<>();
        taken.put(site.network().pods().toString(), "kube_pods_subnet");
        taken.put(site.network().services().toString(), "kube_service_addresses");
        taken.put(site.cluster().addOns().floatingAddress() + "/32", AddOnSettings.FLOATING);
        Stream.ofNullable(site.cluster().loadBalancer())
                .forEach(balancer -> taken.put(balancer.address() + "/32", "loadbalancer_apiserver"));
        site.cluster()
                .nodes()
                .forEach(node -> taken.put(
                        Objects.requireNonNullElse(node.ip(), node.ssh().address()) + "/32",
                        "the host " + node.name()));
        for (Machine host : site.machines().values()) {
            taken.put(host.ip() + "/32", "the host " + host.name());
            host.facts().routes().stream()
                    .filter(route -> route.startsWith("default via "))
                    .forEach(route -> taken.put(route.split(" ", -1)[2] + "/32", "the hosts' router"));
        }
        earlier.forEach(
                other -> taken.put(other.text(), "the pool " + other.pool().name()));
        return taken.entrySet().stream()
                .filter(other -> parse(other.getKey())
                        .filter(range.addresses()::overlaps)
                        .isPresent())
                .findFirst()
                .map(other -> error(site, range.pool(), "holds addresses that are taken")
                        .seen(range.text() + " overlaps " + other.getKey().replace("/32", "") + ", which is "
                                + other.getValue())
                        .fix("give it addresses that nothing else uses"));
    }

    private static List<Finding> announced(Site site, List<Manifest> pools, List<Manifest> advertisements) {
        List<Finding> findings = new ArrayList<>();
        List<String> names = pools.stream().map(Manifest::name).toList();
        Origin origin = Optional.ofNullable(site.cluster().origin("metallb_config"))
                .orElse(site.cluster().origin("metallb_enabled"));
        if (pools.isEmpty()) {
            findings.add(Finding.warning(ID, "MetalLB is given no addresses, so a LoadBalancer stays pending")
                    .seen("neither metallb_config nor the manifests have a pool")
                    .from(origin)
                    .fix("set metallb_config: {address_pools: {primary: {ip_range: [FIRST-LAST]}}}"));
        }
        advertisements.stream()
                .flatMap(AddressPools::poolsOf)
                .distinct()
                .filter(name -> !names.contains(name) && !pools.isEmpty())
                .forEach(name -> findings.add(Finding.error(ID, "there is no address pool " + name + " to announce")
                        .seen("the pools are " + String.join(", ", names))
                        .from(origin)
                        .fix("name one of these")));
        pools.stream()
                .filter(pool -> advertisements.stream()
                        .noneMatch(each -> poolsOf(each).findAny().isEmpty()
                                || poolsOf(each).anyMatch(pool.name()::equals)))
                .forEach(pool -> findings.add(error(site, pool, "is announced nowhere")
                        .seen("a Service would get one of its addresses, and no request would reach it")
                        .fix("list it under metallb_config.layer2, or under a peer's address_pool")));
        if (advertisements.stream().anyMatch(each -> each.kind().startsWith("L2"))
                && site.targeted().stream()
                        .anyMatch(host -> KubeProxy.mode(host).equals("ipvs")
                                && !KubeProxy.DAEMON
                                        .given(host.node(), "ipvs-strict-arp")
                                        .orElse("false")
                                        .equals("true"))) {
            findings.add(Finding.error(ID, "with IPVS, every node would answer ARP for every LoadBalancer")
                    .seen("kube-proxy's --ipvs-strict-arp is off")
                    .from(origin)
                    .fix("set kube_proxy_strict_arp: true"));
        }
        return findings;
    }

    private static Stream<String> poolsOf(Manifest advertisement) {
        return Documents.elements(advertisement.object().at("/spec/ipAddressPools"))
                .map(JsonNode::asText);
    }

    private static Finding error(Site site, Manifest pool, String what) {
        boolean configured = Objects.equals(pool.origin(), site.cluster().origin("metallb_enabled"));
        return Finding.error(ID, "the address pool " + pool.name() + " " + what)
                .from(configured ? site.cluster().origin("metallb_config") : pool.origin());
    }
}
