package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;
import provision.kube.Documents;
import provision.plan.TextFile;

/**
 * One Kubernetes object.
 *
 * @param origin where the user wrote it; null for one of ours
 */
public record Manifest(JsonNode object, @Nullable Origin origin) {
    private static final String DIGEST = "provision/digest";
    private static final String MASK = "********";

    String apiVersion() {
        return object.path("apiVersion").asText();
    }

    String kind() {
        return object.path("kind").asText();
    }

    String name() {
        return object.at("/metadata/name").asText();
    }

    String namespace() {
        return object.at("/metadata/namespace").asText("");
    }

    String title() {
        return kind() + " " + (namespace().isEmpty() ? "" : namespace() + "/") + name();
    }

    /** The same for two descriptions of one object. */
    String identity() {
        return apiVersion().replaceFirst("/?[^/]*$", "") + " " + kind() + " " + home() + "/" + name();
    }

    private String home() {
        return namespace().isEmpty() ? "default" : namespace();
    }

    boolean isSecret() {
        return kind().equals("Secret");
    }

    /** Enough to ask for it, and none of its content: a probe's arguments show in the host's process list. */
    Map<String, Object> reference() {
        return Documents.map(
                "apiVersion",
                apiVersion(),
                "kind",
                kind(),
                "metadata",
                Documents.map("name", name(), "namespace", home()));
    }

    boolean is(JsonNode live) {
        return live.path("kind").asText().equals(kind())
                && live.at("/metadata/name").asText().equals(name())
                && live.at("/metadata/namespace").asText(home()).equals(home());
    }

    /** With a digest of the description, which alone shows that a field was taken out. A Secret's values are not in it. */
    JsonNode signed() {
        ObjectNode signed = object.deepCopy();
        String digest = TextFile.sha256(shown(object, object).toString()).substring(0, 16);
        signed.withObjectProperty("metadata").withObjectProperty("annotations").put(DIGEST, digest);
        return signed;
    }

    boolean isMetBy(JsonNode live) {
        return live.at("/metadata/annotations")
                        .path(DIGEST)
                        .equals(signed().at("/metadata/annotations").path(DIGEST))
                && (origin == null ? LiveFields.exactly(live, object) : LiveFields.of(live, object)).equals(object);
    }

    /** Over the fields that the manifest sets. */
    String diff(Optional<JsonNode> live) {
        return TextFile.diff(
                title(),
                live.map(held -> yaml(shown(LiveFields.of(held, object), object)))
                        .orElse(""),
                yaml(shown(object, object)));
    }

    private JsonNode shown(JsonNode version, JsonNode wanted) {
        if (!isSecret()) {
            return version;
        }
        ObjectNode masked = version.deepCopy();
        // Annotations too: kubectl keeps a copy of the data in one.
        for (String part : List.of("/data", "/metadata/annotations")) {
            if (masked.at(part) instanceof ObjectNode values) {
                version.at(part)
                        .properties()
                        .forEach(entry -> values.put(
                                entry.getKey(),
                                entry.getValue().equals(wanted.at(part).path(entry.getKey()))
                                        ? MASK
                                        : MASK + " (another value)"));
            }
        }
        return masked;
    }

    private static String yaml(JsonNode tree) {
        return Documents.yaml(new ObjectMapper().convertValue(tree, Object.class));
    }

    @Override
    public String toString() {
        return title();
    }
}
