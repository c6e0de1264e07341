package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Value;
import provision.inventory.YamlFile;
import provision.kube.Documents;

/**
 * Lays an add-on's objects.yaml over upstream's objects. A document without an apiVersion is merged into the object of
 * its kind and name: maps key by key, and lists of named things by name. Any other is a further object.
 */
final class Patches {
    private Patches() {}

    static List<Manifest> apply(List<Manifest> upstream, String patches, Origin origin) {
        List<Manifest> objects = new ArrayList<>(upstream);
        for (Value document : YamlFile.parseRendered(origin.file(), patches)) {
            Manifest patch = new Manifest(Manifests.tree(document), origin);
            if (!patch.apiVersion().isEmpty()) {
                objects.add(patch);
                continue;
            }
            int place = IntStream.range(0, objects.size())
                    .filter(at -> objects.get(at).kind().equals(patch.kind())
                            && objects.get(at).name().equals(patch.name()))
                    .findFirst()
                    .orElseThrow(() -> new Failure(
                            Finding.error("manifest-invalid", "an add-on's manifest is not one that provision knows")
                                    .seen("it has no " + patch.title())
                                    .from(origin)
                                    .fix("use upstream's file, of the default version")));
            objects.set(place, objects.get(place).edited(tree -> merge(tree, patch.object())));
        }
        return objects;
    }

    private static void merge(ObjectNode base, JsonNode patch) {
        for (Map.Entry<String, JsonNode> field : patch.properties()) {
            JsonNode value = field.getValue();
            if (field.getKey().equals("$name")) {
                base.set("name", value);
            } else if (base.get(field.getKey()) instanceof ObjectNode map && value.isObject()) {
                merge(map, value);
            } else if (base.get(field.getKey()) instanceof ArrayNode list
                    && value.path(0).has("name")) {
                value.forEach(item -> Documents.elements(list)
                        .filter(held -> held.path("name").equals(item.path("name")))
                        .findFirst()
                        .ifPresentOrElse(held -> merge((ObjectNode) held, item), () -> list.add(item)));
            } else if (!field.getKey().equals("name") || !base.has("name")) {
                base.set(field.getKey(), value);
            }
        }
    }
}
