package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Change;
import provision.plan.Resource;

/**
 * Objects in the API, kept by server-side apply. One is applied again when a field that it sets differs, or when its
 * description has changed. Ours and the user's have a field manager each, so that neither takes the other's fields away.
 */
public record Applied(String name, List<Manifest> objects) implements Resource {

    public static Applied ours(String name, List<Map<String, Object>> objects) {
        return new Applied(
                name,
                objects.stream()
                        .map(object -> new Manifest(Documents.tree(object), null))
                        .toList());
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(probe());
    }

    private Probe<List<JsonNode>> probe() {
        return Probe.of(
                        Script.of(
                                "manifest-get",
                                list(objects.stream().map(Manifest::reference).toList())),
                        text -> {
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

    /** Ours go in one request. Each of the user's goes alone, so that a failure names its file. */
    public List<Change> against(List<JsonNode> live) {
        List<Change> changes = new ArrayList<>();
        List<Manifest> ours = new ArrayList<>();
        for (Manifest object : objects) {
            Optional<JsonNode> held = live.stream().filter(object::is).findFirst();
            if (held.filter(object::isMetBy).isPresent()) {
                continue;
            }
            if (object.origin() == null) {
                ours.add(object);
            } else {
                changes.add(Change.of(
                                (held.isEmpty() ? "create " : "update ") + object.title(), Script.of("manifest-apply"))
                        .because(object.origin().toString())
                        .creating(held.isEmpty())
                        .writing("", object.diff(held))
                        .reading(object.signed().toString())
                        .viaApi());
            }
        }
        if (!ours.isEmpty()) {
            Script apply = Script.of(
                    "kubectl-change",
                    "apply",
                    "--server-side",
                    "--force-conflicts",
                    "--field-manager=provision",
                    "--validate=false",
                    "--filename=-");
            changes.add(Change.of(
                            ours.stream()
                                    .map(object -> object.kind() + " " + object.name())
                                    .collect(Collectors.joining(", ", "apply ", "")),
                            apply)
                    .creating(ours.stream().anyMatch(object -> live.stream().noneMatch(object::is)))
                    .reading(list(ours.stream().map(Manifest::signed).toList()))
                    .viaApi());
        }
        return changes;
    }

    private static String list(List<?> items) {
        return Documents.json(Documents.map("apiVersion", "v1", "kind", "List", "items", items));
    }
}
