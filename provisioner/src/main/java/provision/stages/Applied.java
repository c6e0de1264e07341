package provision.stages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Change;
import provision.plan.Resource;
import provision.plan.TextFile;

/**
 * Objects in the API, kept by server-side apply. One is applied again when a field of ours differs, or when its
 * description has changed, which an annotation records: only that shows a field that we no longer want.
 */
record Applied(String name, List<Map<String, Object>> objects) implements Resource {
    private static final String DIGEST = "provision/digest";

    @Override
    public List<Probe<?>> probes() {
        return List.of(probe());
    }

    private Probe<List<JsonNode>> probe() {
        return Probe.of(Script.of("kubectl-get", list(objects)), text -> {
                    JsonNode found = Documents.parse(text);
                    return found.has("items")
                            ? Documents.elements(found.path("items")).toList()
                            : List.of(found);
                })
                .viaApi();
    }

    @Override
    public List<Change> compare(Observations seen) {
        return against(seen.known(probe(), name).orElse(List.of()));
    }

    List<Change> against(List<JsonNode> live) {
        List<Map<String, Object>> due = objects.stream()
                .map(Applied::signed)
                .filter(object -> live.stream().noneMatch(held -> covers(held, Documents.tree(object))))
                .toList();
        if (due.isEmpty()) {
            return List.of();
        }
        List<String> titles =
                due.stream().map(object -> title(Documents.tree(object))).toList();
        Script apply = Script.of(
                "kubectl-change",
                "apply",
                "--server-side",
                "--force-conflicts",
                "--field-manager=provision",
                "--validate=false",
                "--filename=-");
        return List.of(Change.of("apply " + String.join(", ", titles), apply)
                .creating(!live.stream().map(Applied::title).toList().containsAll(titles))
                .reading(list(due))
                .viaApi());
    }

    private static Map<String, Object> signed(Map<String, Object> object) {
        String digest = TextFile.sha256(Documents.json(object)).substring(0, 16);
        return Documents.merge(object, Map.of("metadata", Map.of("annotations", Map.of(DIGEST, digest))));
    }

    /** Whether the live value has all that is wanted; the API adds defaults of its own. */
    private static boolean covers(JsonNode live, JsonNode wanted) {
        if (wanted.isObject()) {
            return wanted.propertyStream().allMatch(field -> covers(live.path(field.getKey()), field.getValue()));
        }
        if (wanted.isArray()) {
            return Documents.elements(wanted)
                    .allMatch(item -> Documents.elements(live).anyMatch(held -> covers(held, item)));
        }
        return !live.isMissingNode() && live.asText().equals(wanted.asText());
    }

    private static String title(JsonNode object) {
        return object.path("kind").asText() + " " + object.at("/metadata/name").asText();
    }

    private static String list(List<Map<String, Object>> items) {
        return Documents.json(Documents.map("apiVersion", "v1", "kind", "List", "items", items));
    }
}
