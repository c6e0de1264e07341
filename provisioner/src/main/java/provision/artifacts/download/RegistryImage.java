package provision.artifacts.download;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Release;
import provision.artifacts.Unpacker;
import provision.cluster.Downloads;

/** An image in a registry: wanted as an archive for containerd, or for one program in its layers. */
record RegistryImage(Release release, ArtifactRequest want, Map<String, String> pins, Downloads settings)
        implements Parcel {
    /** What the tag led to. The store keeps it beside the image, under its sha256, which is the image's digest. */
    static final String INDEX = "index.json";

    private static final String OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json";
    private static final Map<String, String> ACCEPT = Map.of(
            "Accept",
            String.join(
                    ", ",
                    "application/vnd.oci.image.index.v1+json",
                    "application/vnd.docker.distribution.manifest.list.v2+json",
                    OCI_MANIFEST,
                    "application/vnd.docker.distribution.manifest.v2+json"));

    @Override
    public String subject() {
        return release.name() + " " + want.version() + " " + want.arch();
    }

    @Override
    public String key() {
        return reference() + " " + want.arch() + " "
                + expected().map(Transfers.Expected::sha256).orElse("published");
    }

    @Override
    public URI address() {
        return api("manifests/" + reference().substring(reference().lastIndexOf(':') + 1));
    }

    @Override
    public Set<String> names() {
        return Set.of(want.name());
    }

    @Override
    public Map<String, Path> open(Transfers transfers, Path folder, Meter meter)
            throws Fault, IOException, InterruptedException {
        try {
            return pull(transfers, folder, meter);
        } catch (Fault fault) {
            throw transfers
                    .logins()
                    .trouble(address())
                    .filter(any -> fault.kind == Fault.Kind.DENIED || fault.kind == Fault.Kind.BUSY)
                    .map(why -> new Fault(fault.kind, fault.server, fault.detail() + "\n  " + why, fault.retryAfter))
                    .orElse(fault);
        }
    }

    private Map<String, Path> pull(Transfers transfers, Path folder, Meter meter)
            throws Fault, IOException, InterruptedException {
        Registry registry = new Registry(transfers);
        byte[] index = index(transfers, registry, meter);
        byte[] text = manifest(index, transfers, registry, meter);
        JsonNode manifest = Registry.json(address(), text);
        if (!manifest.has("config") || !manifest.path("layers").isArray()) {
            throw unfit("is no OCI or Docker schema 2 image");
        }
        List<JsonNode> parts = new ArrayList<>(List.of(manifest.path("config")));
        manifest.path("layers").forEach(parts::add);
        meter.expect(
                parts.stream().mapToLong(part -> part.path("size").asLong()).sum());
        List<Path> blobs = new ArrayList<>();
        for (JsonNode part : parts) {
            String sum = sum(part);
            long size = part.path("size").asLong();
            blobs.add(folder.resolve(sum));
            transfers.file(
                    registry,
                    api("blobs/sha256:" + sum),
                    new Transfers.Expected(sum, "which the image's manifest gives"),
                    size,
                    folder.resolve(sum),
                    meter);
            meter.partDone(size);
        }
        String arch = Registry.json(address(), Files.readAllBytes(blobs.get(0)))
                .path("architecture")
                .asText();
        if (!arch.equals(want.arch())) {
            throw unfit("is for " + arch + ", not " + want.arch());
        }
        Path result = want.isImage()
                ? archive(text, manifest.path("mediaType").asText(OCI_MANIFEST), blobs, folder.resolve("image.tar"))
                : program(blobs.subList(1, blobs.size()), folder.resolve("unpacked"));
        return Map.of(want.name(), result, INDEX, Files.write(folder.resolve(INDEX), index));
    }

    private Optional<Transfers.Expected> expected() {
        return Optional.ofNullable(settings.sums().get(reference()))
                .map(given -> new Transfers.Expected(given, "which download_checksums gives"))
                .or(() -> Optional.ofNullable(pins.get(reference()))
                        .map(pin -> new Transfers.Expected(pin, "which provision pins for " + reference())));
    }

    /** Where the tag has left an expected digest, the registry may still have that image. */
    private byte[] index(Transfers transfers, Registry registry, Meter meter) throws Fault, InterruptedException {
        byte[] index = transfers.bytes(registry, address(), ACCEPT, meter);
        Transfers.Expected expected = expected().orElse(null);
        if (expected == null || expected.sha256().equals(DigestUtils.sha256Hex(index))) {
            return index;
        }
        try {
            index = transfers.bytes(registry, api("manifests/sha256:" + expected.sha256()), ACCEPT, meter);
        } catch (Fault fault) {
            if (fault.kind.passes) {
                throw fault;
            }
        }
        expected.verify(address(), DigestUtils.sha256Hex(index));
        return index;
    }

    private byte[] manifest(byte[] top, Transfers transfers, Registry registry, Meter meter)
            throws Fault, InterruptedException {
        JsonNode list = Registry.json(address(), top).path("manifests");
        if (!list.isArray()) {
            return top;
        }
        Set<String> others = new TreeSet<>();
        for (JsonNode entry : list) {
            String platform = entry.at("/platform/os").asText() + "/"
                    + entry.at("/platform/architecture").asText();
            if (platform.equals("linux/" + want.arch())) {
                URI url = api("manifests/sha256:" + sum(entry));
                byte[] manifest = transfers.bytes(registry, url, ACCEPT, meter);
                new Transfers.Expected(sum(entry), "which the image's index gives")
                        .verify(url, DigestUtils.sha256Hex(manifest));
                return manifest;
            }
            others.add(platform);
        }
        throw unfit("is for " + String.join(", ", others) + ", not linux/" + want.arch());
    }

    /** The topmost layer that has the path, or hides it, decides. */
    private Path program(List<Path> layers, Path folder) throws Fault {
        String member = release.member(want);
        String whiteout = member.replaceFirst("[^/]+$", ".wh.$0");
        for (int i = layers.size() - 1; i >= 0; i--) {
            Map<String, Path> found = new Unpacker(layers.get(i), "a layer of " + reference(), Unpacker.USUAL_LIMIT)
                    .extract(folder, entry -> Optional.of(entry).filter(Set.of(member, whiteout)::contains));
            Path program = found.get(member);
            if (program != null) {
                return program;
            }
            if (!found.isEmpty()) {
                break;
            }
        }
        throw unfit("has no /" + member);
    }

    /** The OCI layout. Hosts know an archive by its sum, so the same image gives the same bytes on every controller. */
    private Path archive(byte[] manifest, String type, List<Path> blobs, Path file) throws IOException {
        String sum = DigestUtils.sha256Hex(manifest);
        ObjectMapper mapper = new ObjectMapper();
        ObjectNode index = mapper.createObjectNode().put("schemaVersion", 2);
        index.putArray("manifests")
                .addObject()
                .put("mediaType", type)
                .put("digest", "sha256:" + sum)
                .put("size", manifest.length)
                .putObject("annotations")
                .put("io.containerd.image.name", reference());
        try (TarArchiveOutputStream tar =
                new TarArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            add(tar, "oci-layout", "{\"imageLayoutVersion\":\"1.0.0\"}".getBytes(StandardCharsets.UTF_8));
            add(tar, "index.json", mapper.writeValueAsBytes(index));
            add(tar, "blobs/sha256/" + sum, manifest);
            for (Path blob : new LinkedHashSet<>(blobs)) {
                begin(tar, "blobs/sha256/" + blob.getFileName(), Files.size(blob));
                Files.copy(blob, tar);
                tar.closeArchiveEntry();
            }
        }
        return file;
    }

    private static void add(TarArchiveOutputStream tar, String name, byte[] content) throws IOException {
        begin(tar, name, content.length);
        tar.write(content);
        tar.closeArchiveEntry();
    }

    private static void begin(TarArchiveOutputStream tar, String name, long size) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(size);
        entry.setModTime(0);
        entry.setUserName("");
        tar.putArchiveEntry(entry);
    }

    /** It becomes a file's name, so its form matters. */
    private String sum(JsonNode descriptor) throws Fault {
        String digest = descriptor.path("digest").asText();
        if (!digest.matches("sha256:[0-9a-f]{64}")) {
            throw unfit("lists a part without a sha256 digest");
        }
        return digest.substring("sha256:".length());
    }

    private Fault unfit(String what) {
        return new Fault(Fault.Kind.CONTENT, address(), reference() + " " + what);
    }

    private URI api(String path) {
        return URI.create(new Mirrors(settings.mirrors())
                        .repository(reference().substring(0, reference().lastIndexOf(':')))
                + path);
    }

    private String reference() {
        return release.reference(want);
    }
}
