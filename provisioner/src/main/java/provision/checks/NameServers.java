package provision.checks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import provision.cluster.Cidr;
import provision.cluster.Dns;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** A node can connect to one of the servers to which CoreDNS is to send each kind of name. */
final class NameServers implements Check {
    private static Map<String, List<String>> servers(Site site, Machine host) {
        Map<String, List<String>> servers = new LinkedHashMap<>();
        Dns dns = site.network().dns();
        servers.put("names outside the cluster", dns.upstream());
        dns.zones().forEach(zone -> servers.put("names in " + String.join(", ", zone.names()), zone.servers()));
        // One that is a Service or a pod cannot be reached before there is a cluster.
        servers.values()
                .removeIf(list -> !host.node().runsPods()
                        || list.isEmpty()
                        || list.stream()
                                .map(server -> server.replaceFirst(":\\d+$", ""))
                                .anyMatch(address -> Cidr.parse(address).isEmpty()
                                        || site.network().services().contains(address)
                                        || site.network().pods().contains(address)));
        return servers;
    }

    private static Probe<String> connects(String server) {
        return Probe.text(Script.of("listens", (server.contains(":") ? server : server + ":53").split(":", 2)));
    }

    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return servers(site, host).values().stream()
                .flatMap(List::stream)
                .distinct()
                .<Probe<?>>map(NameServers::connects)
                .toList();
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        return servers(site, host).entrySet().stream()
                .filter(each -> each.getValue().stream()
                        .noneMatch(server -> seen.get(connects(server)).isPresent()))
                .map(each -> Finding.warning("dns-upstream", "pods may be unable to resolve " + each.getKey())
                        .seen("no TCP connection to " + String.join(", ", each.getValue()))
                        .from(site.cluster()
                                .origin(
                                        each.getKey().startsWith("names in")
                                                ? "coredns_external_zones"
                                                : "upstream_dns_servers"))
                        .fix("correct the addresses, or let the nodes through to them by TCP as well as UDP"))
                .toList();
    }
}
