package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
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
public record Applied(String subject, List<Manifest> objects, ObjectSet.Owner owner) implements Resource {

    public static Applied ours(String name, List<Map<String, Object>> objects) {
        return new Applied(
                name,
                objects.stream()
                        .map(object -> new Manifest(Documents.tree(object), null))
                        .toList(),
                ObjectSet.Owner.ADD_ON);
    }

    @Override
    public String name() {
        return owner == ObjectSet.Owner.MANIFESTS || objects.stream().allMatch(object -> object.origin() == null)
                ? subject
                : "an object of " + subject;
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(live(objects));
    }

    /** Absent if the API does not know one of the kinds. */
    static Probe<List<JsonNode>> live(List<Manifest> objects) {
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
        return against(seen.known(live(objects), subject).orElse(List.of()));
    }

    /** Each of the user's manifests goes alone, so that a failure names its file. Other objects go in one request. */
    public List<Change> against(List<JsonNode> live) {
        List<Difference> differences = objects.stream()
                .map(object -> Difference.of(object, live))
                .filter(Difference::matters)
                .toList();
        if (owner == ObjectSet.Owner.MANIFESTS) {
            return differences.stream().map(Applied::alone).toList();
        }
        return differences.isEmpty() ? List.of() : List.of(together(differences));
    }

    private record Difference(Manifest object, Optional<JsonNode> held) {
        static Difference of(Manifest object, List<JsonNode> live) {
            Optional<JsonNode> held = live.stream().filter(object::is).findFirst();
            return new Difference(held.map(object::keeping).orElse(object), held);
        }

        boolean matters() {
            return held.filter(object::isMetBy).isEmpty();
        }
    }

    private static Change alone(Difference difference) {
        Manifest object = difference.object();
        return Change.of(
                        (difference.held().isEmpty() ? "create " : "update ") + object.title(),
                        Script.of("manifest-apply"))
                .because(String.valueOf(object.origin()))
                .creating(difference.held().isEmpty())
                .writing("", object.diff(difference.held()))
                .reading(object.signed().toString())
                .viaApi();
    }

    private Change together(List<Difference> differences) {
        List<Manifest> due = differences.stream().map(Difference::object).toList();
        Change change;
        if (due.get(0).origin() == null) {
            change = Change.of(
                    due.stream()
                            .map(object -> object.kind() + " " + object.name())
                            .collect(Collectors.joining(", ", "apply ", "")),
                    Script.of(
                            "kubectl-change",
                            "apply",
                            "--server-side",
                            "--force-conflicts",
                            "--field-manager=provision",
                            "--validate=false",
                            "--filename=-"));
        } else {
            Script apply = Script.of("manifest-apply");
            // What changes an add-on gives `verify` something to prove.
            change = Change.of(
                            "apply " + (due.size() == 1 ? due.get(0).title() : due.size() + " objects") + " of "
                                    + subject,
                            owner == ObjectSet.Owner.ADD_ON ? apply.after("changing\n") : apply)
                    .writing(
                            "",
                            differences.stream()
                                    .map(each -> each.held().isEmpty()
                                            ? "+ " + each.object().title() + "\n"
                                            : each.object().diff(each.held()))
                                    .collect(Collectors.joining()));
        }
        return change.creating(differences.stream().anyMatch(each -> each.held().isEmpty()))
                .reading(list(due.stream().map(Manifest::signed).toList()))
                .viaApi();
    }

    static String list(List<?> items) {
        return Documents.json(Documents.map("apiVersion", "v1", "kind", "List", "items", items));
    }
}
