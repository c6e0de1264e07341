package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Inventory;
import provision.inventory.UserPath;
import provision.inventory.Value;
import provision.inventory.Variable;
import provision.inventory.YamlFile;

/** Reads the files and folders that {@code manifests} names. No finding quotes a value, which may be a Secret's. */
public final class Manifests {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final List<Manifest> objects = new ArrayList<>();
    private final List<Finding> findings;

    private Manifests(List<Finding> findings) {
        this.findings = findings;
    }

    /** What the inventory variable names, on any of the hosts. */
    public static List<Manifest> of(List<Inventory.Host> hosts, List<Finding> findings) {
        Set<Value> paths = new LinkedHashSet<>();
        for (Inventory.Host host : hosts) {
            Variable variable = host.variables().get("manifests");
            try {
                if (variable != null && !variable.value().isNull()) {
                    Value value = host.scope().evaluate(variable).value();
                    paths.addAll(value instanceof Value.Sequence list ? list.items() : List.of(value));
                }
            } catch (Failure failure) {
                findings.addAll(failure.findings());
            }
        }
        return read(List.copyOf(paths), findings);
    }

    public static List<Manifest> read(List<Value> paths, List<Finding> findings) {
        Manifests reader = new Manifests(findings);
        paths.forEach(path -> reader.attempt(() -> files(path)
                .forEach(file -> reader.attempt(() -> YamlFile.readAll(file).forEach(reader::add)))));
        return merge(reader.objects, List.of(), findings);
    }

    /** The objects of these documents. Throws a failure with all that is wrong with them. */
    static List<Manifest> parse(List<Value> documents) {
        Manifests reader = new Manifests(new ArrayList<>());
        documents.forEach(reader::add);
        if (!reader.findings.isEmpty()) {
            throw new Failure(reader.findings);
        }
        return reader.objects;
    }

    /** Both lists, with each object once. */
    public static List<Manifest> merge(List<Manifest> first, List<Manifest> second, List<Finding> findings) {
        Map<String, Manifest> all = new LinkedHashMap<>();
        Stream.concat(first.stream(), second.stream()).forEach(manifest -> {
            Manifest other = all.putIfAbsent(manifest.identity(), manifest);
            if (other != null && !other.object().equals(manifest.object())) {
                findings.add(invalid(
                                manifest.title() + " is described in two ways",
                                manifest.origin(),
                                "keep one: each run would undo the other")
                        .seen("the other is at " + other.origin()));
            }
        });
        return List.copyOf(all.values());
    }

    private void attempt(Runnable reading) {
        try {
            reading.run();
        } catch (Failure failure) {
            findings.addAll(failure.findings());
        }
    }

    private static List<Path> files(Value entry) {
        if (!(entry instanceof Value.Scalar name)
                || name.text().isBlank()
                || name.text().contains("://")) {
            throw new Failure(invalid(
                    "manifests takes files and folders of this machine",
                    entry.origin(),
                    "list paths; download what is at a URL first"));
        }
        Path path = UserPath.of(name.text(), name.origin()).normalize();
        if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = tree.filter(Files::isRegularFile)
                    .filter(file -> path.relativize(file).toString().matches("([^./][^/]*/)*[^./][^/]*\\.(ya?ml|json)"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new Failure(invalid(
                                "a folder of manifests holds none",
                                name.origin(),
                                "put .yaml, .yml or .json files in it, or take it off the list")
                        .seen(path.toString()));
            }
            return files;
        } catch (IOException | UncheckedIOException e) {
            throw new Failure(Finding.error("file-unreadable", "a path in manifests cannot be read")
                    .seen(Files.exists(path) ? e.toString() : path + " does not exist")
                    .from(name.origin())
                    .fix("fix the path; a relative one starts at the folder of the file that names it"));
        }
    }

    private void add(Value document) {
        if (document instanceof Value.Mapping map
                && map.get("kind") instanceof Value.Scalar kind
                && kind.text().endsWith("List")
                && map.get("items") instanceof Value.Sequence list) {
            list.items().forEach(this::add);
            return;
        }
        attempt(() -> objects.add(object(document)));
    }

    private static Manifest object(Value document) {
        Origin origin = document.origin();
        JsonNode tree = tree(document);
        if (tree.path("apiVersion").asText().startsWith("kustomize.config")) {
            throw new Failure(invalid(
                    "a kustomization is not applied as it is",
                    origin,
                    "list the output of `kubectl kustomize` instead"));
        }
        List<String> lacking = Stream.of("apiVersion", "kind", "metadata.name")
                .filter(field -> !tree.at("/" + field.replace('.', '/')).isTextual())
                .toList();
        if (!lacking.isEmpty() || !(tree instanceof ObjectNode object)) {
            throw new Failure(invalid(
                            "a document is not a Kubernetes object",
                            origin,
                            "add what it lacks, or move the file away from the manifests")
                    .seen("it has no " + String.join(", ", lacking)));
        }
        if (tree.path("metadata").has("annotations")
                && !tree.at("/metadata/annotations").isObject()) {
            throw new Failure(invalid("metadata.annotations is not a map", origin, "write each as \"key: value\""));
        }
        // What `kubectl get -o yaml` adds belongs to the API.
        object.remove("status");
        object.withObjectProperty("metadata")
                .remove(List.of(
                        "uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "selfLink"));
        Manifest manifest = new Manifest(object, origin);
        if (manifest.isSecret()) {
            encode(object, origin);
        }
        return manifest;
    }

    /** The API would quote a value of the wrong type back, and it never returns stringData. */
    private static void encode(ObjectNode secret, Origin origin) {
        ObjectNode data = JSON.objectNode();
        for (String part : List.of("data", "stringData")) {
            if (secret.has(part) && !secret.path(part).isObject()) {
                throw new Failure(
                        invalid("a Secret's " + part + " is not a map", origin, "write each entry as \"key: value\""));
            }
            for (Map.Entry<String, JsonNode> entry : secret.path(part).properties()) {
                String field = "a Secret's " + part + "." + entry.getKey();
                if (!entry.getValue().isTextual()) {
                    throw new Failure(invalid(field + " is not text", origin, "put the value in quotes"));
                }
                String text = entry.getValue().asText();
                try {
                    byte[] bytes = part.equals("data")
                            ? Base64.getDecoder().decode(text.replaceAll("[\\r\\n]", ""))
                            : text.getBytes(StandardCharsets.UTF_8);
                    data.put(entry.getKey(), Base64.getEncoder().encodeToString(bytes));
                } catch (IllegalArgumentException e) {
                    throw new Failure(invalid(field + " is not base64", origin, "encode it, or move it to stringData"));
                }
            }
        }
        secret.remove("stringData");
        secret.set("data", data);
    }

    static JsonNode tree(Value value) {
        if (value instanceof Value.Mapping map) {
            ObjectNode object = JSON.objectNode();
            map.entries().forEach((key, entry) -> {
                if (!entry.isNull()) {
                    object.set(key, tree(entry));
                }
            });
            return object;
        }
        if (value instanceof Value.Sequence list) {
            ArrayNode array = JSON.arrayNode();
            list.items().forEach(item -> array.add(tree(item)));
            return array;
        }
        Value.Scalar scalar = (Value.Scalar) value;
        try {
            return switch (scalar.type()) {
                case NULL -> JSON.nullNode();
                case BOOLEAN -> JSON.booleanNode(scalar.asBoolean().orElseThrow());
                case INTEGER -> JSON.numberNode(Long.decode(scalar.text().replace("_", "")));
                case FLOAT -> JSON.numberNode(Double.parseDouble(scalar.text()));
                case STRING, LITERAL -> JSON.textNode(scalar.text());
                case VAULT ->
                    throw new Failure(invalid(
                            "a manifest holds a !vault value",
                            scalar.origin(),
                            "write the value out, in a file that only you can read"));
            };
        } catch (NumberFormatException e) {
            // Such as 12:30, a number to YAML 1.1 and text to kubectl.
            return JSON.textNode(scalar.text());
        }
    }

    private static Finding invalid(String message, @Nullable Origin origin, String fix) {
        return Finding.error("manifest-invalid", message).from(origin).fix(fix);
    }
}
