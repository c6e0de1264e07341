package provision.artifacts;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorOutputStream;
import provision.artifacts.BundleManifest.Item;
import provision.artifacts.BundleManifest.Kind;
import provision.cluster.Cluster;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.io.AtomicFile;
import provision.io.FileError;

/** Gathers files, and packs them as a bundle. The same files give the same bytes. */
public final class BundleWriter {
    private static final int LEVEL = 3;

    private final Map<Item, Path> sources = new TreeMap<>(Comparator.comparing(Item::path));

    public record Written(int files, long size, String sha256) {}

    /** The artifacts must have every want. */
    public BundleWriter(Cluster cluster, List<ArtifactRequest> wants, List<Path> preloads, Artifacts artifacts) {
        for (ArtifactRequest want : wants) {
            String release = artifacts.release(want.name(), want.arch()).orElse("");
            String folder = "linux-" + want.arch() + "/";
            if (want.isImage()) {
                Image image = artifacts.image(want.name(), want.arch()).orElseThrow();
                add(
                        folder + "images/" + ArtifactRequest.archiveName(want.name()),
                        Kind.IMAGE,
                        want.name(),
                        want.arch(),
                        release,
                        image);
            } else {
                Binary binary = artifacts.binary(want.name(), want.arch()).orElseThrow();
                sources.put(
                        new Item(
                                folder + want.name(),
                                Kind.BINARY,
                                want.name(),
                                want.arch(),
                                want.isDocument() ? "" : binary.version().orElse(""),
                                release,
                                BundledSource.override(cluster, want.name()),
                                binary.size(),
                                binary.sha256()),
                        binary.path());
            }
        }
        for (Path preload : preloads) {
            String name = shortestEnd(preload, preloads);
            add("preload/" + name, Kind.PRELOAD, name, "", "", artifacts.archive(preload));
        }
    }

    /** Refuses a place that cannot take a bundle, or where one would destroy something else. */
    public static void checkTarget(Path target) {
        Path folder = Objects.requireNonNullElse(target.toAbsolutePath().getParent(), target);
        if (Files.isDirectory(target)) {
            throw unwritable(target + " is a folder", "name a file, such as " + target.resolve("cluster.bundle"));
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw unwritable(
                    folder + (Files.isDirectory(folder) ? " cannot be written by this user" : " is no folder"),
                    "name a file in a folder that exists, and that you may write to");
        }
        if (Files.exists(target) && !replaceable(target)) {
            throw unwritable(target + " exists, and is not a bundle", "name another file, or remove this one first");
        }
    }

    /** The target is replaced in one step, once the whole bundle is on the disk. */
    public Written write(Path target) {
        try (Scratch scratch = Scratch.beside(target)) {
            Path draft = scratch.folder().resolve("bundle");
            MessageDigest digest = DigestUtils.getSha256Digest();
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
                pack(new DigestOutputStream(out, digest));
            }
            AtomicFile.publish(draft, target);
            return new Written(
                    sources.size(), Files.size(target), HexFormat.of().formatHex(digest.digest()));
        } catch (IOException e) {
            throw unwritable(target + ": " + FileError.describe(e), "make room there, or name a file on another disk");
        } catch (LinkageError e) {
            throw unwritable("zstd does not load here: " + e.getMessage(), ArchiveReader.ZSTD_FIX);
        }
    }

    private void add(String path, Kind kind, String name, String arch, String release, Image image) {
        sources.put(
                new Item(path, kind, name, arch, image.references().get(0), release, "", image.size(), image.sha256()),
                image.path());
    }

    /** As little of a path as tells it from the others, since the inventory will be in another folder. */
    private static String shortestEnd(Path path, List<Path> all) {
        int count = path.getNameCount();
        for (int start = count - 1; start > 0; start--) {
            Path end = path.subpath(start, count);
            if (all.stream().noneMatch(other -> !other.equals(path) && other.endsWith(end))) {
                return end.toString();
            }
        }
        return path.subpath(0, count).toString();
    }

    private void pack(OutputStream out) throws IOException {
        OutputStream compressed = ZstdCompressorOutputStream.builder()
                .setOutputStream(out)
                .setLevel(LEVEL)
                .setChecksum(true)
                .setWorkers(Math.min(4, Runtime.getRuntime().availableProcessors()))
                .get();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(
                new BufferedOutputStream(compressed, 1 << 17), StandardCharsets.UTF_8.name())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
            byte[] manifest =
                    new BundleManifest(List.copyOf(sources.keySet())).text().getBytes(StandardCharsets.UTF_8);
            begin(tar, BundleManifest.NAME, manifest.length, false);
            tar.write(manifest);
            tar.closeArchiveEntry();
            for (Map.Entry<Item, Path> source : sources.entrySet()) {
                copy(source.getKey(), source.getValue(), tar);
            }
        }
    }

    private static void copy(Item item, Path source, TarArchiveOutputStream tar) throws IOException {
        MessageDigest digest = DigestUtils.getSha256Digest();
        if (Files.size(source) == item.size()) {
            begin(tar, item.path(), item.size(), item.kind() == Kind.BINARY);
            try (InputStream in = new DigestInputStream(Files.newInputStream(source), digest)) {
                in.transferTo(tar);
            }
            tar.closeArchiveEntry();
        }
        if (!HexFormat.of().formatHex(digest.digest()).equals(item.sha256())) {
            throw unwritable(source + " changed while it was being packed", "run this again once nothing writes to it");
        }
    }

    private static void begin(TarArchiveOutputStream tar, String name, long size, boolean program) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(size);
        entry.setModTime(0);
        entry.setMode(program ? 0100755 : 0100644);
        tar.putArchiveEntry(entry);
    }

    /** An empty file, as from mktemp, or an earlier bundle, be it cut short. */
    private static boolean replaceable(Path target) {
        List<String> names = new ArrayList<>();
        try {
            if (!Files.isRegularFile(target) || Files.size(target) == 0) {
                return Files.isRegularFile(target);
            }
            new Unpacker(target).visit((entry, content) -> {
                names.add(entry.name());
                throw new IOException("the first entry is enough");
            });
        } catch (IOException | Failure ignored) {
            // What was seen until then decides.
        }
        return names.contains(BundleManifest.NAME);
    }

    private static Failure unwritable(String seen, String fix) {
        return new Failure(Finding.error("bundle-unwritable", "the bundle cannot be written")
                .seen(seen)
                .fix(fix));
    }
}
