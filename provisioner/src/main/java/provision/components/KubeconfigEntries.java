package provision.components;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The named contexts, clusters, users and extensions of a kubeconfig. A kind is given in the singular. */
record KubeconfigEntries(ObjectNode file) {
    static final String CURRENT = "current-context";

    String current() {
        return file.path(CURRENT).asText("");
    }

    List<String> names(String kind) {
        return file.path(kind + "s").valueStream().map(KubeconfigEntries::name).toList();
    }

    /** What stands beside the entry's name, or a missing node. */
    JsonNode get(String kind, String name) {
        return entry(kind, name).path(kind);
    }

    /** The same for editing; a missing entry is added at the end. */
    ObjectNode edit(String kind, String name) {
        ObjectNode entry = entry(kind, name) instanceof ObjectNode held
                ? held
                : file.withArrayProperty(kind + "s").addObject().put("name", name);
        return entry.path(kind) instanceof ObjectNode body ? body : entry.putObject(kind);
    }

    void remove(String kind, String name) {
        if (file.path(kind + "s") instanceof ArrayNode entries) {
            entries.removeIf(each -> name(each).equals(name));
        }
    }

    /** Whatever referred to the entry follows it. Where the new name is taken, that entry wins. */
    void rename(String kind, String name, String wanted) {
        if (!(entry(kind, name) instanceof ObjectNode held)) {
            return;
        }
        if (names(kind).contains(wanted)) {
            remove(kind, name);
        } else {
            held.put("name", wanted);
        }
        if (kind.equals("context") && current().equals(name)) {
            file.put(CURRENT, wanted);
        }
        for (JsonNode each : file.path("contexts")) {
            if (each.path("context") instanceof ObjectNode context
                    && context.path(kind).asText().equals(name)) {
                context.put(kind, wanted);
            }
        }
    }

    private JsonNode entry(String kind, String name) {
        return file.path(kind + "s")
                .valueStream()
                .filter(each -> name(each).equals(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static String name(JsonNode entry) {
        return entry.path("name").asText();
    }
}
