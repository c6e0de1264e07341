package provision.checks;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Script;
import provision.plan.Machine;
import provision.plan.Site;

/** flanneld and pod-routes append their rules to FORWARD, so one that refuses everything comes first, now or at boot. */
final class ForwardRules extends HostReading {
    private static final String ID = "forward-closed";
    private static final int DEEPEST = 8;

    /** flanneld moves its chain to the end whenever it starts, and ufw's default is {@link HostFirewall}'s matter. */
    private static final Set<String> PASSED_OVER = Set.of("FLANNEL-FWD", "ufw-reject-forward");

    /** The two ways in which a packet is the pods': by its address, or by the link. */
    private record Side(String address, String link) {}

    private static final List<Side> SIDES = List.of(new Side("-s", "-i"), new Side("-d", "-o"));

    ForwardRules() {
        super(ID, "whether iptables forwards the pods' traffic");
    }

    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    boolean concerns(Machine host) {
        return host.node().runsPods();
    }

    @Override
    Script script(Site site, Machine host) {
        return Script.of("forward-rules");
    }

    @Override
    List<Finding> assess(Site site, Machine host, Fields fields) {
        if (!site.podNetwork().makesNodesReady()) {
            return List.of();
        }
        Cidr pods = site.network().pods();
        String evidence = fields.values().entrySet().stream()
                .flatMap(rules -> refusals(rules, pods))
                .collect(Collectors.joining("\n"));
        if (evidence.isEmpty()) {
            return List.of();
        }
        return List.of(Finding.of(
                        ID,
                        unlessServing(host),
                        "an iptables rule refuses the pods' traffic, now or once the pod network next starts")
                .seen(evidence)
                .fix("delete that rule, or run on the host:\n"
                        + SIDES.stream()
                                .map(side -> "iptables -I FORWARD " + side.address() + " " + pods + " -j ACCEPT\n")
                                .collect(Collectors.joining())
                        + "and put the same rules, with -A, above it in the file that is loaded at boot"
                        + " (/etc/sysconfig/iptables or /etc/iptables/rules.v4)"));
    }

    private static Stream<String> refusals(Map.Entry<String, List<String>> rules, Cidr pods) {
        // firewalld on its iptables back end closes the chain too, and its zones are judged elsewhere.
        if (rules.getValue().contains("-A FORWARD -j FORWARD_direct")) {
            return Stream.empty();
        }
        return SIDES.stream()
                .flatMap(side -> deciding(rules.getValue(), "FORWARD", side, pods, 0).stream())
                .filter(rule -> !target(words(rule)).equals("ACCEPT"))
                .distinct()
                .map(rule -> (rules.getKey().equals("now") ? "now" : "at boot, from " + rules.getKey()) + ": " + rule);
    }

    /** The first rule that accepts or refuses every packet of that side. */
    private static Optional<String> deciding(List<String> rules, String chain, Side side, Cidr pods, int depth) {
        if (depth > DEEPEST || PASSED_OVER.contains(chain)) {
            return Optional.empty();
        }
        return rules.stream()
                .filter(rule -> rule.startsWith("-A " + chain + " ") && matches(words(rule), side, pods))
                .takeWhile(rule -> !target(words(rule)).equals("RETURN"))
                .flatMap(rule -> Set.of("ACCEPT", "REJECT", "DROP").contains(target(words(rule)))
                        ? Stream.of(rule)
                        : deciding(rules, target(words(rule)), side, pods, depth + 1).stream())
                .findFirst();
    }

    /** A rule with any other condition is taken to pass the packet by. {@code verify} sends real ones. */
    private static boolean matches(List<String> words, Side side, Cidr pods) {
        int jump = words.indexOf("-j");
        for (int at = 2; at < jump; at += 2) {
            String value = words.get(at + 1);
            boolean holds = words.get(at).equals(side.address())
                    ? Cidr.parse(value)
                            .filter(range -> range.contains(pods.toString()))
                            .isPresent()
                    : words.get(at).equals(side.link())
                            && Set.of("cni0", "cni+").contains(value);
            if (!holds) {
                return false;
            }
        }
        return jump > 0;
    }

    private static String target(List<String> words) {
        return words.stream()
                .dropWhile(word -> !word.equals("-j"))
                .skip(1)
                .findFirst()
                .orElse("");
    }

    private static List<String> words(String rule) {
        return List.of(
                rule.replaceAll(" -m comment --comment (\"[^\"]*\"|\\S+)", "").split(" +", -1));
    }
}
