package provision.addons;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;
import provision.kube.Documents;
import provision.plan.TextFile;

/**
 * One Kubernetes object.
 * @param origin where it was written or asked for; null for one of ours that is written as the API stores it
 * @param generated the places where a chart makes up a value each time. The cluster keeps the first that it got
 */
public record Manifest(JsonNode object, @Nullable Origin origin, Set<JsonPointer> generated) {
    /** The usual kinds that live in no namespace. The API ignores the one that any other such is given. */
    private static final Pattern GLOBAL = Pattern.compile(
            "Cluster[A-Z].*|.*(Class|WebhookConfiguration)|Namespace|CustomResourceDefinition|APIService|PersistentVolume|CSIDriver");

    private static final String DIGEST = "provision/digest";
    private static final String MASK = "********";

    public Manifest(JsonNode object, @Nullable Origin origin) {
        this(object, origin, Set.of());
    }

    Manifest edited(Consumer<ObjectNode> edit) {
        ObjectNode copy = object.deepCopy();
        edit.accept(copy);
        return new Manifest(copy, origin, generated);
    }

    /** In this namespace, unless it names one. */
    Manifest within(String namespace) {
        return !namespace().isEmpty() || GLOBAL.matcher(kind()).matches()
                ? this
                : edited(tree -> tree.withObjectProperty("metadata").put("namespace", namespace));
    }

    /** One that is made if it is missing, and otherwise left to whoever else describes it. */
    Manifest createdOnly() {
        return new Manifest(object, origin, Set.of(JsonPointer.empty()));
    }

    boolean isCreatedOnly() {
        return generated.contains(JsonPointer.empty());
    }

    /** Notes where another rendering of it differs. */
    Manifest generating(Manifest twin) {
        return new Manifest(
                object,
                origin,
                differences(JsonPointer.empty(), object, twin.object).collect(Collectors.toSet()));
    }

    private static Stream<JsonPointer> differences(JsonPointer place, JsonNode one, JsonNode other) {
        if (one.equals(other)) {
            return Stream.empty();
        }
        if (one.isArray()) {
            return IntStream.range(0, one.size())
                    .boxed()
                    .flatMap(at -> differences(place.appendIndex(at), one.path(at), other.path(at)));
        }
        return one.isObject()
                ? one.propertyStream()
                        .flatMap(field -> differences(
                                place.appendProperty(field.getKey()), field.getValue(), other.path(field.getKey())))
                : Stream.of(place);
    }

    /** With the generated values that the live object has. */
    Manifest keeping(JsonNode live) {
        return replacing(place -> live.at(place).isMissingNode() ? object.at(place) : live.at(place));
    }

    private Manifest replacing(Function<JsonPointer, JsonNode> values) {
        return generated.isEmpty() || isCreatedOnly()
                ? this
                : edited(tree -> generated.forEach(place -> {
                    if (tree.at(place.head()) instanceof ArrayNode list) {
                        list.set(place.last().getMatchingIndex(), values.apply(place));
                    } else {
                        tree.withObject(place.head()).set(place.last().getMatchingProperty(), values.apply(place));
                    }
                }));
    }

    /** The events for which a chart has it made; none for an object that lasts. */
    List<String> hooks() {
        return Stream.of(annotation("helm.sh/hook").split(",", -1))
                .map(String::strip)
                .filter(hook -> !hook.isEmpty())
                .toList();
    }

    String annotation(String key) {
        return object.at("/metadata/annotations").path(key).asText();
    }

    /** Whether we have applied this live object. */
    static boolean isSigned(JsonNode live) {
        return live.at("/metadata/annotations").has(DIGEST);
    }

    String group() {
        return apiVersion().replaceFirst("/?[^/]*$", "");
    }

    String apiVersion() {
        return object.path("apiVersion").asText();
    }

    public String kind() {
        return object.path("kind").asText();
    }

    public String name() {
        return object.at("/metadata/name").asText();
    }

    String namespace() {
        return object.at("/metadata/namespace").asText("");
    }

    public String title() {
        return kind() + " " + (namespace().isEmpty() ? "" : namespace() + "/") + name();
    }

    /** The same for two descriptions of one object. */
    String identity() {
        return group() + " " + kind() + " " + home() + "/" + name();
    }

    String home() {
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

        signed.withObjectProperty("metadata").withObjectProperty("annotations").put(DIGEST, digest());
        return signed;
    }

    String digest() {
        JsonNode stable = replacing(place -> TextNode.valueOf("")).object;
        return TextFile.sha256(shown(stable, stable).toString()).substring(0, 16);
    }

    boolean isMetBy(JsonNode live) {
        return isCreatedOnly()
                || (live.at("/metadata/annotations").path(DIGEST).asText().equals(digest())
                        && (origin == null ? LiveFields.exactly(live, object) : LiveFields.of(live, object))
                                .equals(object));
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
