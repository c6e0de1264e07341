package provision.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the settings of the cluster's DNS. */
final class DnsReader {
    private static final Pattern SERVER = Pattern.compile(
            "((dns|tls)://)?(\\d{1,3}(\\.\\d{1,3}){3}(:\\d{1,5})?|\\[?[\\p{XDigit}:]*:[\\p{XDigit}:]*(]:\\d{1,5})?)");
    private static final Pattern ZONE = Pattern.compile("[\\w-]+(\\.[\\w-]+)*\\.?(/\\d{1,2})?(:\\d{1,5})?");
    private static final Pattern AMOUNT = Pattern.compile("\\d+(\\.\\d+)?(m|[kMG]|[KMG]i)?");

    private DnsReader() {}

    static Dns read(SharedSettings shared, String domain) {
        List<String> directives = new ArrayList<>();
        shared.get("coredns_additional_configs", DnsReader::block).ifPresent(directives::add);
        shared.get("coredns_rewrite_block", DnsReader::block).ifPresent(directives::add);
        shared.get("old_dns_domains", DnsReader::domains)
                .orElse(List.of())
                .forEach(old -> directives.add("rewrite name suffix " + old + " " + domain + " answer auto"));
        String external = shared.get("coredns_k8s_external_zone", zone -> zone.matching(ZONE, "a domain"))
                .orElse("k8s_external.local");
        if (shared.get("enable_coredns_k8s_external", Setting::bool).orElse(false)) {
            directives.add("k8s_external " + external);
        }
        List<String> options = new ArrayList<>(shared.get(
                        "coredns_kubernetes_extra_opts",
                        list -> list.items().stream().map(DnsReader::block).toList())
                .orElse(List.of()));
        if (shared.get("enable_coredns_k8s_endpoint_pod_names", Setting::bool).orElse(false)) {
            options.add("endpoint_pod_names");
        }
        List<Integer> replicas = Stream.of("dns_min_replicas", "dns_replicas")
                .flatMap(name -> shared.get(name, DnsReader::replicas).stream())
                .toList();
        return new Dns(
                shared.get("upstream_dns_servers", DnsReader::servers).orElse(List.of()),
                shared.get("searchdomains", DnsReader::domains).orElse(List.of()),
                zones(shared),
                shared.get("dns_etchosts", DnsReader::hosts).orElse(""),
                replicas.isEmpty() ? 0 : replicas.get(0),
                resources(shared),
                shared.get("coredns_kubernetes_extra_domains", zones -> String.join(" ", domains(zones)))
                        .orElse(""),
                List.copyOf(options),
                shared.get(
                                "dns_upstream_forward_extra_opts",
                                map -> map.entries().entrySet().stream()
                                        .map(option -> (option.getKey() + " "
                                                        + option.getValue().text())
                                                .strip())
                                        .toList())
                        .orElse(List.of()),
                shared.get("coredns_default_zone_cache_block", DnsReader::block).orElse("cache 30"),
                List.copyOf(directives));
    }

    /** CoreDNS refuses a zone that it has twice, and Kubespray's users often give both variables the same list. */
    private static List<Dns.Zone> zones(SharedSettings shared) {
        Set<String> taken = new HashSet<>();
        return Stream.of("coredns_external_zones", "nodelocaldns_external_zones")
                .flatMap(name -> shared.get(name, DnsReader::zones).orElse(List.of()).stream())
                .map(zone -> new Dns.Zone(
                        zone.names().stream()
                                .filter(name -> taken.add(canonical(name)))
                                .toList(),
                        zone.servers(),
                        zone.cache(),
                        zone.rewrites()))
                .filter(zone -> !zone.names().isEmpty())
                .toList();
    }

    private static List<Dns.Zone> zones(Setting list) {
        Set<String> taken = new HashSet<>();
        return list.items().stream()
                .map(zone -> {
                    zone.allowOnly("zones", "nameservers", "cache", "rewrite");
                    List<String> names = domains(zone.require("zones"));
                    List<String> servers = servers(zone.require("nameservers"));
                    if (names.isEmpty()
                            || servers.isEmpty()
                            || !names.stream().map(DnsReader::canonical).allMatch(taken::add)) {
                        throw zone.invalid("a list whose entries have zones and nameservers, and name no zone twice");
                    }
                    return new Dns.Zone(
                            names,
                            servers,
                            zone.find("cache").map(Setting::number).orElse(5L),
                            zone.find("rewrite").map(Setting::items).orElse(List.of()).stream()
                                    .map(DnsReader::block)
                                    .toList());
                })
                .toList();
    }

    private static String canonical(String zone) {
        return zone.toLowerCase(Locale.ROOT).replaceFirst("\\.?(:53)?$", "");
    }

    private static List<String> domains(Setting list) {
        return list.words().stream()
                .map(name -> name.matching(ZONE, "a list of domains such as corp.example"))
                .toList();
    }

    private static List<String> servers(Setting list) {
        return list.words().stream()
                .map(server -> {
                    String text = server.matching(
                            SERVER, "a list of addresses, each with an optional port, and no host name");
                    String address = text.replaceAll("^\\w+://|(?<=\\.\\d{1,3}):.*", "");
                    if (address.matches("127\\..*|0\\.0\\.0\\.0|::1")
                            || (address.contains(".") && Cidr.parse(address).isEmpty())) {
                        throw server.invalid("an address that pods can reach; on loopback CoreDNS would ask itself");
                    }
                    return text;
                })
                .toList();
    }

    private static String hosts(Setting setting) {
        List<String> lines = setting.lines()
                .lines()
                .map(line -> line.replaceFirst("#.*", "").strip())
                .filter(line -> !line.isEmpty())
                .toList();
        lines.forEach(line -> setting.with(line)
                .matching(
                        Pattern.compile("[\\p{XDigit}.:]*[.:][\\p{XDigit}.:]*(\\s+[\\w.-]+)+"),
                        "lines of an address and its names"));
        return String.join("\n", lines);
    }

    private static String block(Setting setting) {
        String text = setting.lines().strip();
        if (text.replace("{", "").length() != text.replace("}", "").length()) {
            throw setting.invalid("lines of a Corefile, with as many } as {");
        }
        return text;
    }

    private static int replicas(Setting setting) {
        return Integer.parseInt(setting.matching(Pattern.compile("[1-9]\\d{0,2}"), "a number from 1 to 999"));
    }

    private static Map<String, Object> resources(SharedSettings shared) {
        Function<String, Optional<String>> amount = name -> shared.get(
                        name, value -> value.matching(AMOUNT, "an amount such as 100m or 70Mi"))
                .or(() -> Optional.ofNullable(VariableTable.row(name).usual()).map(Object::toString));
        Map<String, Object> resources = new LinkedHashMap<>();
        for (String kind : List.of("requests", "limit")) {
            Map<String, String> amounts = new LinkedHashMap<>();
            Stream.of("cpu", "memory")
                    .forEach(each ->
                            amount.apply("dns_" + each + "_" + kind).ifPresent(value -> amounts.put(each, value)));
            resources.put(kind.equals("limit") ? "limits" : kind, amounts);
        }
        return Collections.unmodifiableMap(resources);
    }
}
