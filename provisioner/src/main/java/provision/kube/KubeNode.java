package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/** A Node object. */
public record KubeNode(JsonNode json) {
    public static final String LAST_ADDRESS = "provision/last-address";
    public static final String CORDONED_BY = "provision/cordoned-by";

    public String name() {
        return json.at("/metadata/name").asText();
    }

    /** Empty until the controller manager has allotted one. */
    public String podRange() {
        return json.at("/spec/podCIDR").asText();
    }

    public String address() {
        return entry("/status/addresses", "InternalIP")
                .map(entry -> entry.path("address").asText())
                .orElse("");
    }

    /** Also once a restore has taken it for dead, and cleared its addresses. */
    public String lastAddress() {
        return address().isEmpty() ? annotation(LAST_ADDRESS) : address();
    }

    public String annotation(String key) {
        return json.at("/metadata/annotations").path(key).asText();
    }

    /** Each as kubectl writes it: key, optional "=value", ":effect". */
    public List<String> taints() {
        return Documents.elements(json.at("/spec/taints"))
                .map(taint -> taint.path("key").asText()
                        + (taint.path("value").asText().isEmpty()
                                ? ""
                                : "=" + taint.path("value").asText())
                        + ":" + taint.path("effect").asText())
                .toList();
    }

    /** Why it is not Ready; empty if it is. */
    public Optional<String> notReady() {
        return entry("/status/conditions", "Ready")
                .map(ready -> ready.path("status").asText().equals("True")
                        ? Optional.<String>empty()
                        : Optional.of(ready.path("reason").asText() + ": "
                                + ready.path("message").asText()))
                .orElse(Optional.of("it reports no Ready condition"));
    }

    /** The pressure conditions that hold, under which it refuses or evicts pods. */
    public List<String> pressures() {
        return Documents.elements(json.at("/status/conditions"))
                .filter(condition -> condition.path("type").asText().endsWith("Pressure")
                        && condition.path("status").asText().equals("True"))
                .map(condition -> condition.path("type").asText() + ": "
                        + condition.path("message").asText())
                .toList();
    }

    private Optional<JsonNode> entry(String pointer, String type) {
        return Documents.elements(json.at(pointer))
                .filter(entry -> entry.path("type").asText().equals(type))
                .findFirst();
    }

    /** Whether the controller manager has given up waiting for its kubelet. */
    public boolean silent() {
        return entry("/status/conditions", "Ready")
                .filter(ready -> ready.path("status").asText().equals("Unknown"))
                .isPresent();
    }

    /** The command of ours that has cordoned it; empty if none has, or if someone has lifted that. */
    public String cordonedBy() {
        return json.at("/spec/unschedulable").asBoolean() ? annotation(CORDONED_BY) : "";
    }
}
