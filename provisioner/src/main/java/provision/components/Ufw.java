package provision.components;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Cidr;

/**
 * The lines of {@code ufw status verbose}. The first rule that matches decides.
 *
 * @param forwardPolicy as configured; the status calls any policy "disabled" until forwarding is turned on
 */
record Ufw(List<String> lines, String forwardPolicy) implements Firewall {
    private static final Pattern RULE = Pattern.compile("(.+?) +(ALLOW|LIMIT|DENY|REJECT) (IN|FWD) +([^#]+?) *(#.*)?");
    private static final Pattern END = Pattern.compile(
            "(?:Anywhere|(\\d+\\.[\\d.]+(?:/\\d+)?))? ?([\\d,:]+)?(?:/(\\w+))?(?: \\((?!v6)[^)]*\\))?(?: on (\\S+))?(?: \\(log.*)?");

    private record Rule(String line, boolean allows, String direction, End to, End from) {}

    /** One side of a rule. A part that is "" matches everything. */
    private record End(String range, String ports, String protocol, String link) {
        /** Empty for IPv6. */
        static Optional<End> parse(String text) {
            Matcher form = END.matcher(text);
            IntFunction<String> part = group -> Objects.requireNonNullElse(form.group(group), "");
            return form.matches()
                    ? Optional.of(new End(part.apply(1), part.apply(2), part.apply(3), part.apply(4)))
                    : Optional.empty();
        }

        boolean holds(Cidr addresses) {
            return range.isEmpty()
                    || Cidr.parse(range)
                            .filter(own -> own.contains(addresses.toString()))
                            .isPresent();
        }

        boolean speaks(FirewallRules.Port port) {
            return protocol.isEmpty() || protocol.equals(port.protocol());
        }
    }

    @Override
    public String name() {
        return "ufw";
    }

    @Override
    public String policy(FirewallRules traffic) {
        return "ufw is active. " + defaults();
    }

    @Override
    public Firewall without(FirewallRules.Port port) {
        return new Ufw(
                lines.stream()
                        .filter(line -> !line.matches(port.name() + " +ALLOW IN +Anywhere\\b.*"))
                        .toList(),
                forwardPolicy);
    }

    private String defaults() {
        return lines.stream()
                .filter(line -> line.startsWith("Default:"))
                .findFirst()
                .orElse("")
                .replace("disabled (routed)", forwardPolicy.equals("REJECT") ? "reject (routed)" : "disabled (routed)");
    }

    private List<Rule> rules(String direction) {
        return lines.stream()
                .map(RULE::matcher)
                .filter(Matcher::matches)
                .flatMap(form -> End.parse(form.group(1))
                        .flatMap(to -> End.parse(form.group(4))
                                .map(from -> new Rule(
                                        form.group().replaceAll(" +", " "),
                                        form.group(2).equals("ALLOW")
                                                || form.group(2).equals("LIMIT"),
                                        form.group(3),
                                        to,
                                        from)))
                        .stream())
                .filter(rule -> rule.direction().equals(direction))
                .toList();
    }

    @Override
    public List<Gap> gaps(FirewallRules traffic) {
        List<Gap> gaps = new ArrayList<>();
        List<Rule> incoming = rules("IN");
        for (FirewallRules.Port port : traffic.ports()) {
            String what = port.name() + " (" + port.purpose() + ")";
            List<Cidr> shut = new ArrayList<>();
            for (Cidr source : port.sources()) {
                Optional<Rule> decides = incoming.stream()
                        .filter(rule -> matches(rule, traffic, port, source))
                        .findFirst();
                if (decides.isEmpty() && !defaults().contains("allow (incoming)")) {
                    shut.add(source);
                } else if (decides.isPresent() && !decides.get().allows()) {
                    gaps.add(new Gap(
                            Effect.DENIED,
                            what + ", by the rule \"" + decides.get().line() + "\"",
                            "",
                            List.of()));
                }
            }
            if (port.narrow()) {
                traffic.admitting(port, shut)
                        .forEach(source -> gaps.add(gap(
                                Effect.CLOSED,
                                what + " from " + source,
                                "allow from " + source + " to any port " + port.number() + " proto "
                                        + port.protocol())));
            } else if (!shut.isEmpty()) {
                gaps.add(gap(Effect.CLOSED, what, "allow " + port.name()));
            }
        }
        if (traffic.vrrp()
                && !defaults().contains("allow (incoming)")
                && incoming.stream()
                        .noneMatch(rule -> rule.allows()
                                && rule.to().ports().isEmpty()
                                && rule.to().holds(new Cidr(FirewallRules.VRRP_GROUP, 32))
                                && rule.from().holds(traffic.subnet()))) {
            gaps.add(gap(
                    Effect.CLOSED,
                    FirewallRules.VRRP,
                    "allow from " + traffic.subnet() + " to " + FirewallRules.VRRP_GROUP));
        }
        // "deny" is only the chain's policy, and the pod network's own rules come before that. "reject" is a rule.
        if (defaults().contains("reject (routed)")) {
            traffic.pods()
                    .ifPresent(pods -> Stream.of("from", "to")
                            .filter(side -> rules("FWD").stream()
                                    .noneMatch(rule -> rule.allows() && forwards(rule, side.equals("from"), pods)))
                            .forEach(side -> gaps.add(gap(
                                    Effect.PODS,
                                    "forwarding " + side + " " + pods,
                                    "route allow " + side + " " + pods))));
        }
        return gaps.stream().distinct().toList();
    }

    private static boolean forwards(Rule rule, boolean from, Cidr pods) {
        End near = from ? rule.from() : rule.to();
        End far = from ? rule.to() : rule.from();
        return near.holds(pods) && far.range().isEmpty() && rule.to().ports().isEmpty();
    }

    private static boolean matches(Rule rule, FirewallRules traffic, FirewallRules.Port port, Cidr source) {
        End to = rule.to();
        String link = traffic.pods().equals(Optional.of(source)) ? "cni0" : traffic.link();
        return (to.link().isEmpty() || to.link().equals(link))
                && (to.range().isEmpty()
                        || Cidr.parse(to.range())
                                .filter(traffic.subnet()::overlaps)
                                .isPresent())
                && (to.ports().isEmpty() || port.among(to.ports()))
                && to.speaks(port)
                && rule.from().speaks(port)
                && rule.from().ports().isEmpty()
                && rule.from().holds(source);
    }

    private static Gap gap(Effect effect, String what, String arguments) {
        return new Gap(effect, what, "ufw " + arguments, List.of(("ufw " + arguments).split(" ", -1)));
    }
}
