package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.components.Firewall;
import provision.components.FirewallRules;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Listener;
import provision.plan.Resource;

/**
 * The cluster's traffic, let through whichever of firewalld and ufw is on. Only rules of ours are ever removed: those that open
 * etcd to others than its peers and clients, and those of a port that nothing uses any more.
 */
record OpenFirewall(FirewallRules traffic) implements Resource {
    private static final Probe<Fields> OURS = Probe.fields(Script.of("own-rules"));
    private static final Pattern PORT =
            Pattern.compile("(?:allow |--add-port=|port |port=\")(\\d+)(?:/| proto |\" protocol=\")(tcp|udp)");
    private static final Pattern SOURCE = Pattern.compile("(?:from |source address=\")([\\d./]+)");

    @Override
    public String name() {
        return "the firewall";
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(Firewall.probe(), OURS);
    }

    @Override
    public List<Change> compare(Observations seen) {
        return seen.known(Firewall.probe(), name()).orElse(List.of()).stream()
                .flatMap(firewall -> changes(
                        firewall,
                        seen.known(OURS, name())
                                .map(rules -> rules.all(firewall.name()))
                                .orElse(List.of())))
                .toList();
    }

    /** Our rules for ports that have moved. They go last, since a daemon that is taken back listens there again. */
    static Resource outdated(FirewallRules traffic) {
        return new Resource() {
            @Override
            public String name() {
                return "the firewall";
            }

            @Override
            public List<Probe<?>> probes() {
                return List.of(Firewall.probe(), OURS);
            }

            @Override
            public List<Change> compare(Observations seen) {
                Fields ours = seen.known(OURS, name()).orElse(new Fields(Map.of()));
                return seen.known(Firewall.probe(), name()).orElse(List.of()).stream()
                        .flatMap(firewall -> ours.all(firewall.name()).stream()
                                .flatMap(rule -> PORT.matcher(rule)
                                        .results()
                                        .map(port -> port.group(1) + "/" + port.group(2))
                                        .filter(port -> traffic.ports().stream()
                                                .noneMatch(
                                                        wanted -> wanted.name().equals(port)))
                                        .map(port -> closing(firewall, port, rule))))
                        .toList();
            }
        };
    }

    /** What stays open is opened before the rest is closed. */
    private Stream<Change> changes(Firewall firewall, List<String> ours) {
        Firewall narrowed = firewall;
        List<Change> closings = new ArrayList<>();
        for (FirewallRules.Port port : traffic.ports()) {
            for (String rule : ours) {
                if (port.reach() != Listener.Reach.SOURCES
                        || !rule.matches(".*(?:[ =]|port=\")" + port.number() + "(?:/tcp|\" .*| proto tcp)")) {
                    continue;
                }
                Optional<String> source = SOURCE.matcher(rule)
                        .results()
                        .map(match -> match.group(1))
                        .findFirst();
                if (source.isEmpty() && !denies(narrowed.without(port), port)) {
                    narrowed = narrowed.without(port);
                    closings.add(closing(firewall, port.name() + " from anyone", rule));
                }
                source.filter(range ->
                                port.sources().stream().map(Cidr::toString).noneMatch(range::equals))
                        .ifPresent(range -> closings.add(closing(firewall, port.name() + " from " + range, rule)));
            }
        }
        Stream<Change> openings = narrowed.gaps(traffic).stream()
                .filter(gap -> gap.effect() != Firewall.Effect.DENIED)
                .map(gap -> Change.of(
                        "allow " + gap.what() + " in " + firewall.name(), Script.of("open-firewall", gap.rule())));
        return Stream.concat(openings, closings.stream());
    }

    /** A rule of the operator's that ours has hidden so far would come before the new ones, and cut the members off. */
    private boolean denies(Firewall firewall, FirewallRules.Port port) {
        return firewall.gaps(traffic).stream()
                .anyMatch(gap ->
                        gap.effect() == Firewall.Effect.DENIED && gap.what().startsWith(port.name()));
    }

    private static Change closing(Firewall firewall, String what, String rule) {
        return Change.of(
                "no longer allow " + what + " in " + firewall.name(),
                Script.of("reset-library", "remove", firewall.name(), rule)
                        .followedBy("reset-undo")
                        .followedBy("close-firewall"));
    }
}
