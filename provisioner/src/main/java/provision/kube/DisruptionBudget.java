package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import provision.host.Probe;
import provision.host.Script;

/** A PodDisruptionBudget object. */
public record DisruptionBudget(JsonNode json) {
    public static Probe<List<DisruptionBudget>> all() {
        return Probe.of(
                        Script.of("kubectl", "get", "--raw", "/apis/policy/v1/poddisruptionbudgets"),
                        text -> Documents.elements(Documents.parse(text).path("items"))
                                .map(DisruptionBudget::new)
                                .toList())
                .viaApi();
    }

    public String title() {
        return json.at("/metadata/namespace").asText() + "/"
                + json.at("/metadata/name").asText();
    }

    /** How many of its pods may go now. */
    public int allowed() {
        return json.at("/status/disruptionsAllowed").asInt();
    }

    /** How many may go once all of its pods are ready. */
    public int allowedAtBest() {
        return Math.max(
                allowed(),
                json.at("/status/expectedPods").asInt() == 0
                        ? 0
                        : json.at("/status/expectedPods").asInt() - desired());
    }

    /** Whether the API asks this budget before it evicts that pod, which it covers. */
    public boolean guards(Tenant pod) {
        if (pod.leaving() || !pod.phase().matches("Running|Unknown")) {
            return false;
        }
        boolean unreadyMayGo =
                json.at("/spec/unhealthyPodEvictionPolicy").asText().equals("AlwaysAllow")
                        || (healthy() >= desired() && desired() > 0);
        return pod.ready() || !unreadyMayGo;
    }

    /** An empty selector covers the whole namespace, and a missing one nothing. */
    public boolean covers(Tenant pod) {
        JsonNode selector = json.at("/spec/selector");
        return json.at("/metadata/namespace").asText().equals(pod.namespace())
                && selector.isObject()
                && selector.path("matchLabels")
                        .propertyStream()
                        .allMatch(label -> label.getValue().equals(pod.labels().path(label.getKey())))
                && Documents.elements(selector.path("matchExpressions")).allMatch(term -> holds(term, pod.labels()));
    }

    private static boolean holds(JsonNode term, JsonNode labels) {
        JsonNode value = labels.path(term.path("key").asText());
        boolean listed = Documents.elements(term.path("values")).anyMatch(value::equals);
        return switch (term.path("operator").asText()) {
            case "In" -> listed;
            case "NotIn" -> !listed;
            case "Exists" -> !value.isMissingNode();
            default -> value.isMissingNode();
        };
    }

    /** Its rule and its count, in one line. */
    public String summary() {
        String rule = json.path("spec").has("maxUnavailable") ? "maxUnavailable" : "minAvailable";
        return rule + " is " + json.path("spec").path(rule).asText("not set") + ", " + healthy() + " of "
                + json.at("/status/expectedPods").asInt() + " pods are ready, and " + allowed() + " may go";
    }

    private int healthy() {
        return json.at("/status/currentHealthy").asInt();
    }

    private int desired() {
        return json.at("/status/desiredHealthy").asInt();
    }
}
