package provision.addons;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import provision.cluster.Dns;

/** CoreDNS's configuration. */
record Corefile(String domain, Dns dns) {
    private static final String MAIN = """
            .:53 {
                errors
                health {
                    lameduck 5s
                }
                ready
                kubernetes %s in-addr.arpa ip6.arpa {
                    pods insecure
                    fallthrough in-addr.arpa ip6.arpa
                    ttl 30
            %s    }
                prometheus :9153
            %s    loop
                reload
                loadbalance
            }
            """;

    String text() {
        String upstream = dns.upstream().isEmpty() ? "/etc/resolv.conf" : String.join(" ", dns.upstream());
        List<String> directives =
                new ArrayList<>(List.of(block("forward . " + upstream, dns.forwardOptions()), dns.cache()));
        directives.addAll(hosts());
        directives.addAll(dns.directives());
        return dns.zones().stream().map(this::zone).collect(Collectors.joining())
                + MAIN.formatted(
                        (domain + " " + dns.clusterZones()).strip(),
                        indented(dns.clusterOptions(), 8),
                        indented(directives, 4));
    }

    /** Whether the inventory has added anything. */
    boolean customised() {
        return !text().equals(
                        MAIN.formatted(domain, "", indented(List.of("forward . /etc/resolv.conf", "cache 30"), 4)));
    }

    private String zone(Dns.Zone zone) {
        List<String> directives =
                new ArrayList<>(List.of("errors", "forward . " + String.join(" ", zone.servers()), "loadbalance"));
        if (zone.cache() > 0) {
            directives.add("cache " + zone.cache());
        }
        zone.rewrites().forEach(rule -> directives.add("rewrite " + rule));
        directives.addAll(hosts());
        return block(String.join(" ", zone.names()), directives) + "\n";
    }

    private List<String> hosts() {
        return dns.hosts().isEmpty()
                ? List.of()
                : List.of(block("hosts /dev/null", List.of(dns.hosts(), "fallthrough")));
    }

    private static String block(String head, List<String> lines) {
        return lines.isEmpty() ? head : head + " {\n" + indented(lines, 4) + "}";
    }

    private static String indented(List<String> lines, int depth) {
        return String.join("\n", lines).indent(depth);
    }
}
