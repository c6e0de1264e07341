package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.cluster.AddOnSettings;
import provision.cluster.Network;
import provision.cluster.Role;
import provision.components.controlplane.ApiServer;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Documents;
import provision.kube.Kubectl;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** NetworkPolicies that the API holds and nothing enforces. */
public final class DormantPolicies implements Check {
    public static final Probe<List<String>> POLICIES = Kubectl.get(
                    "/apis/networking.k8s.io/v1/networkpolicies?labelSelector=%21provision%2Fverify")
            .map(list -> Documents.elements(list.path("items"))
                    .map(policy -> policy.at("/metadata/namespace").asText() + "/"
                            + policy.at("/metadata/name").asText())
                    .toList());

    private static final Probe<JsonNode> DAEMON_SETS = Kubectl.get("/apis/apps/v1/daemonsets");

    /** The images of the projects that enforce them. */
    private static final Pattern ENFORCERS =
            Pattern.compile("kube-router|network-polic|calico|cilium|antrea|ovn|weave-npc|kindnet");

    private static final int MOST_SHOWN = 8;

    private static Optional<Machine> asker(Site site) {
        return site.with(Role.CONTROL_PLANE).stream()
                .filter(host -> host.facts().served().contains(ApiServer.DAEMON.name()))
                .findFirst()
                .filter(any -> !site.cluster().hasEnforcer()
                        && !site.network().plugin().isAddOn());
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> asker(site)
                .map(host -> Map.<String, List<Probe<?>>>of(host.name(), List.of(POLICIES, DAEMON_SETS)))
                .orElse(Map.of()));
    }

    /** A run is only warned, since it may be what mends the cluster. */
    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return asker(site)
                .map(host -> judge(site, seen.getOrDefault(host.name(), Observations.NONE), Severity.WARNING))
                .orElse(List.of());
    }

    /** For a cluster in which no add-on of ours enforces them. */
    public static Expectation none(Site site, Severity severity) {
        return Expectation.of(
                "an enforcer of policies", List.of(POLICIES, DAEMON_SETS), seen -> judge(site, seen, severity));
    }

    /** Our own enforcer does not count: if it is there, this run removes it. An API that is silent is named elsewhere. */
    private static List<Finding> judge(Site site, Observations seen, Severity severity) {
        List<String> policies = seen.get(POLICIES).ignoringUnknown().orElse(List.of());
        String images = seen.get(DAEMON_SETS).ignoringUnknown().stream()
                .flatMap(list -> Documents.elements(list.path("items")))
                .filter(set -> set.at("/status/numberReady").asInt() > 0
                        && !set.at("/spec/selector/matchLabels").has("provision/add-on"))
                .flatMap(Containers::of)
                .map(Containers::image)
                .collect(Collectors.joining(" "));
        if (policies.isEmpty() || ENFORCERS.matcher(images).find()) {
            return List.of();
        }
        Network.Plugin plugin = site.network().plugin();
        String listed = policies.stream().limit(MOST_SHOWN).collect(Collectors.joining(", "))
                + (policies.size() > MOST_SHOWN ? " and " + (policies.size() - MOST_SHOWN) + " more" : "");
        if (!plugin.lacksPolicy() && !images.contains("flannel")) {
            return List.of(
                    Finding.unknown("policy-unenforced", "whether your pod network enforces NetworkPolicy is not known")
                            .seen(listed + "\nno enforcer that provision knows is running")
                            .fix("try a connection that a policy denies"));
        }
        return List.of(
                Finding.of("policy-unenforced", severity, "the cluster has NetworkPolicies, and nothing enforces them")
                        .seen(listed + "\n"
                                + (plugin.lacksPolicy()
                                        ? plugin.word() + " enforces none, and " + AddOnSettings.ENFORCEMENT
                                                + " is not on for this cluster"
                                        : "flannel enforces none"))
                        .from(site.cluster().origin(AddOnSettings.ENFORCEMENT))
                        .fix(
                                plugin.lacksPolicy()
                                        ? "read them, since they take effect at once; then set "
                                                + AddOnSettings.ENFORCEMENT + ": true and run `up`. Or delete them"
                                        : "add an enforcer to your network, or delete them"));
    }
}
