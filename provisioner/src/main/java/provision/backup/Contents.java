package provision.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import provision.kube.Documents;
import provision.kube.Version;

/**
 * What a backup says of the cluster that it was taken from.
 *
 * @param member the host that gave the snapshot
 * @param revision etcd's revision just before the snapshot
 * @param settings the inventory's variables that the data depends on
 * @param ownKeys the path of each key of the user's own, by {@link OwnKeys its daemon and flag}
 * @param bindings the names of our role bindings; empty if the backup does not say
 */
record Contents(
        String clusterId,
        Instant taken,
        String member,
        long revision,
        Version kubernetes,
        Version etcd,
        Map<String, String> settings,
        Map<String, String> ownKeys,
        Optional<List<String>> bindings) {

    Map<String, Object> document() {
        Map<String, Object> document = Documents.map(
                "cluster",
                clusterId,
                "taken",
                taken.toString(),
                "member",
                member,
                "revision",
                revision,
                "kube_version",
                kubernetes.toString(),
                "etcd_version",
                etcd.toString(),
                "settings",
                new TreeMap<>(settings),
                "own_keys",
                new TreeMap<>(ownKeys));
        bindings.ifPresent(names -> document.put("bindings", names));
        return document;
    }

    /** @throws IllegalArgumentException if a field is missing or malformed */
    static Contents parse(JsonNode document) {
        try {
            return new Contents(
                    word(document, "cluster"),
                    Instant.parse(word(document, "taken")),
                    document.required("member").asText(),
                    document.required("revision").asLong(),
                    version(document, "kube_version"),
                    version(document, "etcd_version"),
                    texts(document.required("settings")),
                    texts(document.path("own_keys")),
                    Optional.ofNullable(document.get("bindings"))
                            .map(names -> Documents.elements(names)
                                    .map(JsonNode::asText)
                                    .toList()));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("taken is no time", e);
        }
    }

    private static Map<String, String> texts(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, field -> field.getValue().asText()));
    }

    private static String word(JsonNode document, String field) {
        String text = document.required(field).asText();
        if (!text.matches("\\S+")) {
            throw new IllegalArgumentException(field + " is not one word");
        }
        return text;
    }

    private static Version version(JsonNode document, String field) {
        return Version.find(word(document, field))
                .orElseThrow(() -> new IllegalArgumentException(field + " is no version"));
    }

    String summary() {
        return "cluster " + clusterId + " as of " + taken + ", from " + member + " at revision " + revision
                + "; Kubernetes " + kubernetes + ", etcd " + etcd;
    }
}
