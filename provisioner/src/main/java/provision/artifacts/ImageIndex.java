package provision.artifacts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The names and architectures in an image archive, read as containerd's importer reads them. */
public final class ImageIndex {
    private static final int DEEPEST_NESTING = 8;

    private final ObjectMapper mapper = new ObjectMapper();
    private final Set<String> references = new LinkedHashSet<>();
    private final Set<String> architectures = new TreeSet<>();
    private final TarListing tar;

    private ImageIndex(TarListing tar) {
        this.tar = tar;
    }

    /** Throws if the file is no image archive, or lacks a part that it lists. */
    static ImageIndex read(Path file) throws IOException {
        ImageIndex index = new ImageIndex(TarListing.of(file));
        if (index.tar.has("oci-layout")) {
            index.readOci();
        } else if (index.tar.has("manifest.json")) {
            index.readDocker();
        } else {
            throw new IOException("it holds neither manifest.json nor oci-layout");
        }
        return index;
    }

    /** Completes a short name: "busybox" is "docker.io/library/busybox:latest". */
    public static String normalise(String reference) {
        int slash = reference.indexOf('/');
        String first = slash < 0 ? "" : reference.substring(0, slash);
        boolean hasRegistry = first.contains(".") || first.contains(":") || first.equals("localhost");
        String registry = !hasRegistry || first.equals("index.docker.io") ? "docker.io" : first;
        String rest = hasRegistry ? reference.substring(slash + 1) : reference;
        String library = registry.equals("docker.io") && !rest.contains("/") ? "library/" : "";
        return registry + "/" + library + rest + (rest.contains(":") ? "" : ":latest");
    }

    List<String> references() {
        return List.copyOf(references);
    }

    List<String> architectures() {
        return List.copyOf(architectures);
    }

    private void readDocker() throws IOException {
        for (JsonNode image : tar.json("manifest.json", mapper)) {
            image.path("RepoTags").forEach(tag -> references.add(normalise(tag.asText())));
            readConfiguration(image.path("Config").asText());
            for (JsonNode layer : image.path("Layers")) {
                require(layer.asText());
            }
        }
    }

    private void readOci() throws IOException {
        for (JsonNode image : tar.json("index.json", mapper).path("manifests")) {
            JsonNode annotations = image.path("annotations");
            String name = annotations
                    .path("io.containerd.image.name")
                    .asText(annotations
                            .path("org.opencontainers.image.ref.name")
                            .asText());
            // containerd takes these names as they are. A bare tag says nothing of the repository.
            if (name.matches(".*[/:@].*")) {
                references.add(name);
            }
            readManifest(blob(image), 0);
        }
    }

    private void readManifest(String name, int depth) throws IOException {
        JsonNode manifest = tar.json(name, mapper);
        if (manifest.has("config")) {
            readConfiguration(blob(manifest.path("config")));
            for (JsonNode layer : manifest.path("layers")) {
                require(blob(layer));
            }
        }
        for (JsonNode child : manifest.path("manifests")) {
            // An export for one platform keeps the index of all of them.
            boolean attestation = child.path("platform").path("os").asText().equals("unknown");
            if (depth < DEEPEST_NESTING && !attestation && tar.has(blob(child))) {
                readManifest(blob(child), depth + 1);
            }
        }
    }

    private void readConfiguration(String name) throws IOException {
        String arch = tar.json(name, mapper).path("architecture").asText();
        if (!arch.isEmpty() && !arch.equals("unknown")) {
            architectures.add(arch);
        }
    }

    private void require(String layer) throws IOException {
        if (!tar.has(layer)) {
            throw new IOException("the layer " + layer + " is missing from it");
        }
    }

    private static String blob(JsonNode descriptor) {
        return "blobs/" + descriptor.path("digest").asText().replace(':', '/');
    }
}
