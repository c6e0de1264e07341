package provision.artifacts;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** The first entry of a bundle, which lists the others. docs/artifacts.md describes it. */
record BundleManifest(List<Item> items) {
    static final String NAME = "bundle.json";
    static final int FORMAT = 1;

    enum Kind {
        BINARY,
        IMAGE,
        PRELOAD;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * @param name a binary's name, an image's role, or the end of a preloaded archive's path
     * @param arch empty for a preloaded archive
     * @param version a binary's version or an image's reference; empty if it does not say
     * @param release the version of the upstream release that it was downloaded as; otherwise empty
     * @param override the {@code artifacts} entry that a binary came from; otherwise empty
     */
    record Item(
            String path,
            Kind kind,
            String name,
            String arch,
            String version,
            String release,
            String override,
            long size,
            String sha256) {}

    /** Fields that it does not know are passed over, so that adding one needs no new format. */
    static BundleManifest parse(String text, Unpacker bundle) {
        JsonNode root;
        try {
            root = new ObjectMapper().readTree(text);
        } catch (JsonProcessingException e) {
            throw bundle.damaged(NAME + " is not JSON");
        }
        long format = root.path("format").asLong();
        if (format > FORMAT) {
            throw new Failure(Finding.error("bundle-format", bundle.label() + " was made by a newer provision")
                    .seen(bundle.archive() + " has format " + format + "; this release reads up to " + FORMAT)
                    .fix("update provision on this machine, or make the bundle again with this release"));
        }
        if (format < 1 || !root.path("files").isArray()) {
            throw bundle.damaged(NAME + " lacks its format or its list of files");
        }
        List<Item> items = new ArrayList<>();
        for (JsonNode file : root.path("files")) {
            Optional<Kind> kind = Stream.of(Kind.values())
                    .filter(known -> known.word().equals(file.path("kind").asText()))
                    .findFirst();
            String path = bundle.inside(file.path("path").asText());
            String sha256 = file.path("sha256").asText();
            if (kind.isEmpty() || path.isEmpty() || !sha256.matches("[0-9a-f]{64}")) {
                throw bundle.damaged(NAME + " has an entry without a path, a known kind or a sum: " + file);
            }
            items.add(new Item(
                    path,
                    kind.get(),
                    file.path("name").asText(),
                    file.path("arch").asText(),
                    file.path("version").asText(),
                    file.path("release").asText(),
                    file.path("override").asText(),
                    file.path("size").asLong(),
                    sha256));
        }
        return new BundleManifest(items);
    }

    String text() {
        ObjectNode root = new ObjectMapper().createObjectNode().put("format", FORMAT);
        ArrayNode files = root.putArray("files");
        for (Item item : items) {
            ObjectNode file = files.addObject()
                    .put("path", item.path())
                    .put("kind", item.kind().word())
                    .put("name", item.name());
            new TreeMap<>(Map.of(
                            "arch",
                            item.arch(),
                            "version",
                            item.version(),
                            "release",
                            item.release(),
                            "override",
                            item.override()))
                    .forEach((field, value) -> {
                        if (!value.isEmpty()) {
                            file.put(field, value);
                        }
                    });
            file.put("size", item.size()).put("sha256", item.sha256());
        }
        return root.toPrettyString() + "\n";
    }

    Optional<Item> find(Kind kind, String name, String arch) {
        return items.stream()
                .filter(item -> item.kind() == kind
                        && item.name().equals(name)
                        && item.arch().equals(arch))
                .findFirst();
    }

    List<String> architectures() {
        return items.stream()
                .map(Item::arch)
                .filter(arch -> !arch.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }
}
