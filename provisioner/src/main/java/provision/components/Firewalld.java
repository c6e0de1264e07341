package provision.components;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.host.Fields;

/** firewalld's zones and policies, as {@code firewall.sh} lists them. A packet's source picks its zone, else its link. */
record Firewalld(Fields listing) implements Firewall {
    private static final String POLICY = "provision-pods";
    private static final Pattern ACCEPTING = Pattern.compile("rule(?: priority=\"-?\\d+\")?(?: family=\"ipv4\")?"
            + "(?: source address=\"([^\"]+)\")?(?: destination address=\"[^\"]+\")?"
            + "(?: port port=\"([^\"]+)\" protocol=\"(\\w+)\"| service name=\"([^\"]+)\")?(?: log.*)? accept.*");

    /** A zone or a policy. */
    private record Zone(String name, List<String> lines) {
        List<String> words(String key) {
            return lines.stream()
                    .filter(line -> line.startsWith(key + ":"))
                    .flatMap(line ->
                            Stream.of(line.substring(key.length() + 1).strip().split(" +", -1)))
                    .toList();
        }

        boolean acceptsAll() {
            return words("target").contains("ACCEPT");
        }
    }

    @Override
    public String name() {
        return "firewalld";
    }

    @Override
    public String policy(FirewallRules traffic) {
        return "firewalld is running, with " + traffic.link() + " in the zone " + zoneOfLink(traffic.link());
    }

    @Override
    public List<Gap> gaps(FirewallRules traffic) {
        List<Gap> gaps = new ArrayList<>();
        for (FirewallRules.Port port : traffic.ports()) {
            for (Cidr source : port.sources()) {
                Zone now = zone("now", traffic, source);
                boolean open = admits(now, port, source);
                if (open && admits(zone("saved", traffic, source), port, source)) {
                    continue;
                }
                Effect effect = open ? Effect.UNSAVED : Effect.CLOSED;
                String zone = open ? zone("saved", traffic, source).name() : now.name();
                String what = port.name() + " (" + port.purpose() + ")";
                if (port.narrow()) {
                    Cidr range = traffic.admitting(port, List.of(source)).get(0);
                    gaps.add(gap(
                            effect,
                            what + " from " + range,
                            zone,
                            "--add-rich-rule=rule family=\"ipv4\" source address=\"%s\" port port=\"%d\" protocol=\"%s\" accept"
                                    .formatted(range, port.number(), port.protocol())));
                } else {
                    gaps.add(gap(effect, what, zone, "--add-port=" + port.name()));
                }
            }
        }
        traffic.pods().ifPresent(pods -> gaps.addAll(podGaps(traffic, pods)));
        Zone peers = zone("now", traffic, traffic.subnet());
        if (traffic.vrrp()
                && !peers.acceptsAll()
                && !peers.words("protocols").contains("vrrp")
                && peers.lines().stream().noneMatch(line -> line.matches(".*protocol value=\"vrrp\".* accept"))) {
            gaps.add(gap(Effect.CLOSED, FirewallRules.VRRP, peers.name(), "--add-protocol=vrrp"));
        }
        return gaps.stream().distinct().toList();
    }

    @Override
    public Firewall without(FirewallRules.Port port) {
        Map<String, List<String>> values = new LinkedHashMap<>(listing.values());
        values.replaceAll((view, lines) -> lines.stream()
                .map(line -> line.matches("\\|\\s+ports:.*") ? line.replace(" " + port.name(), "") : line)
                .toList());
        return new Firewalld(new Fields(values));
    }

    private List<Gap> podGaps(FirewallRules traffic, Cidr pods) {
        List<Gap> gaps = new ArrayList<>();
        boolean trusted = trusts("now", traffic, pods);
        if (!trusted || !trusts("saved", traffic, pods)) {
            gaps.add(gap(
                    trusted ? Effect.UNSAVED : Effect.PODS,
                    "traffic from the pods (" + pods + ")",
                    "trusted",
                    "--add-source=" + pods));
        }
        // Without an overlay, what another node sends to a pod here is forwarded from the zone of that node.
        String rule = "rule family=\"ipv4\" destination address=\"" + pods + "\" accept";
        List<Zone> policies = zones("policy");
        if (traffic.overlay().isEmpty()
                && !policies.isEmpty()
                && !traffic.nodes().stream()
                        .allMatch(node -> zone("now", traffic, node).acceptsAll())
                && policies.stream().noneMatch(policy -> policy.lines().contains(rule))) {
            gaps.add(new Gap(
                    Effect.PODS,
                    "forwarding to the pods (" + pods + ")",
                    Stream.of("--add-ingress-zone=ANY", "--add-egress-zone=ANY", "--add-rich-rule='" + rule + "'")
                            .map(option -> "\nfirewall-cmd --permanent --policy=" + POLICY + " " + option)
                            .collect(Collectors.joining("", "firewall-cmd --permanent --new-policy=" + POLICY, "")),
                    List.of("firewalld-policy", POLICY, rule)));
        }
        return gaps;
    }

    /** The pods of other nodes come in by the overlay's link. */
    private boolean trusts(String view, FirewallRules traffic, Cidr pods) {
        return zone(view, "cni0", pods).acceptsAll()
                && (traffic.nodes().isEmpty()
                        || traffic.overlay()
                                .map(link -> zone(view, link, pods).acceptsAll())
                                .orElse(true));
    }

    private static Gap gap(Effect effect, String what, String zone, String option) {
        String shown = option.contains(" ") ? option.replaceFirst("=", "='") + "'" : option;
        return new Gap(
                effect,
                what,
                "firewall-cmd --permanent --zone=" + zone + " " + shown,
                List.of("firewalld", "--zone=" + zone, option));
    }

    private boolean admits(Zone zone, FirewallRules.Port port, Cidr source) {
        return zone.acceptsAll()
                || zone.words("protocols").contains(port.protocol())
                || zone.words("ports").stream().anyMatch(entry -> names(entry, port))
                || zone.words("services").stream().anyMatch(service -> serves(service, port))
                || zone.lines().stream()
                        .map(ACCEPTING::matcher)
                        .filter(Matcher::matches)
                        .anyMatch(rule -> (rule.group(1) == null || holds(rule.group(1), source))
                                && (rule.group(2) == null || names(rule.group(2) + "/" + rule.group(3), port))
                                && (rule.group(4) == null || serves(rule.group(4), port)));
    }

    private boolean serves(String service, FirewallRules.Port port) {
        return listing.all("service").stream()
                .anyMatch(line -> line.startsWith(service + " ") && names(line.substring(service.length() + 1), port));
    }

    private static boolean names(String entry, FirewallRules.Port port) {
        return entry.endsWith("/" + port.protocol()) && port.among(entry.substring(0, entry.indexOf('/')));
    }

    private static boolean holds(String range, Cidr source) {
        return Cidr.parse(range).filter(own -> own.contains(source.toString())).isPresent();
    }

    private Zone zone(String view, FirewallRules traffic, Cidr source) {
        return zone(view, traffic.pods().equals(Optional.of(source)) ? "cni0" : traffic.link(), source);
    }

    private Zone zone(String view, String link, Cidr source) {
        List<Zone> zones = zones(view);
        String ofLink = zoneOfLink(link);
        return Stream.concat(
                        zones.stream()
                                .filter(zone -> zone.words("sources").stream().anyMatch(range -> holds(range, source))),
                        zones.stream().filter(zone -> zone.name().equals(ofLink)))
                .findFirst()
                .orElse(new Zone(ofLink, List.of()));
    }

    /** NetworkManager binds links at run time only, so the saved zones do not say. */
    private String zoneOfLink(String link) {
        return Stream.concat(zones("now").stream(), zones("saved").stream())
                .filter(zone -> zone.words("interfaces").contains(link))
                .map(Zone::name)
                .findFirst()
                .orElse(listing.one("firewalld"));
    }

    /** A name stands at the start of its line, and its settings are indented. */
    private List<Zone> zones(String view) {
        List<Zone> zones = new ArrayList<>();
        for (String line : listing.all(view)) {
            if (line.matches("\\|\\S.*")) {
                zones.add(new Zone(line.substring(1).split(" ", -1)[0], new ArrayList<>()));
            } else if (!zones.isEmpty()) {
                zones.get(zones.size() - 1).lines().add(line.substring(1).strip());
            }
        }
        return zones;
    }
}
