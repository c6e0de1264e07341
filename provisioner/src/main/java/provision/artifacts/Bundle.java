package provision.artifacts;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import provision.artifacts.BundleManifest.Item;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** A bundle, unpacked into the cache, where every file has the sum that its manifest gives. */
record Bundle(Path file, Path folder, BundleManifest manifest) {
    private static final int LONGEST_MANIFEST = 16 << 20;

    /**
     * Unpacks it unless the cache has a sound copy. Two runs need no lock: each renames verified files into place,
     * and both have the same bytes to offer.
     */
    static Bundle open(Path file, Path cacheDir) {
        DiskCache cache = new DiskCache(cacheDir);
        String sum = new LocalFile(file, cache).sha256();
        Path folder = cacheDir.resolve("bundles").resolve(sum);
        // The manifest bounds every entry, so the whole needs no limit of its own.
        Unpacker archive = new Unpacker(file, "the bundle " + file.getFileName(), Long.MAX_VALUE);
        Optional<BundleManifest> known = cache.get("bundle " + sum)
                .map(text -> BundleManifest.parse(text, archive))
                .filter(manifest -> manifest.items().parallelStream().allMatch(item -> sound(folder, item, cache)));
        if (known.isPresent()) {
            return new Bundle(file, folder, known.get());
        }
        try (Scratch scratch = Scratch.beside(folder)) {
            BundleManifest manifest = new Reading(archive, scratch.folder()).all();
            for (Item item : manifest.items()) {
                if (!sound(folder, item, cache)) {
                    Path target = folder.resolve(item.path());
                    Files.createDirectories(target.getParent());
                    Files.move(scratch.folder().resolve(item.path()), target, StandardCopyOption.ATOMIC_MOVE);
                }
            }
            cache.put("bundle " + sum, manifest.text());
            return new Bundle(file, folder, manifest);
        } catch (IOException | InvalidPathException e) {
            throw archive.unwritable(folder, e);
        }
    }

    Path path(Item item) {
        return folder.resolve(item.path());
    }

    private static boolean sound(Path folder, Item item, DiskCache cache) {
        Path copy = folder.resolve(item.path());
        return Files.isRegularFile(copy)
                && Files.isReadable(copy)
                && new LocalFile(copy, cache).sha256().equals(item.sha256());
    }

    private static final class Reading {
        private final Unpacker archive;
        private final Path drafts;
        private final Map<String, Item> awaited = new TreeMap<>();
        private @Nullable BundleManifest manifest;

        Reading(Unpacker archive, Path drafts) {
            this.archive = archive;
            this.drafts = drafts;
        }

        BundleManifest all() throws IOException {
            try {
                archive.visit(this::take);
            } catch (Failure failure) {
                throw new Failure(failure.findings().stream().map(this::advised).toList());
            }
            if (manifest == null) {
                throw new Failure(noBundle("it has no entries"));
            }
            if (!awaited.isEmpty()) {
                throw new Failure(advised(archive.damaged(
                                "it lacks " + String.join(", ", awaited.keySet()) + ", which its manifest lists")
                        .findings()
                        .get(0)));
            }
            return manifest;
        }

        private void take(Unpacker.Entry entry, InputStream content) throws IOException {
            if (entry.kind() == Unpacker.Kind.FOLDER) {
                return;
            }
            if (manifest == null) {
                if (!entry.name().equals(BundleManifest.NAME)) {
                    throw new Failure(noBundle("its first entry is " + entry.name() + ", not " + BundleManifest.NAME));
                }
                manifest = BundleManifest.parse(
                        new String(content.readNBytes(LONGEST_MANIFEST), StandardCharsets.UTF_8), archive);
                manifest.items().forEach(item -> awaited.put(item.path(), item));
                return;
            }
            Item item = awaited.remove(entry.name());
            if (item == null) {
                throw archive.damaged("it holds " + entry.name() + ", which its manifest does not list");
            }
            if (entry.size() != item.size()) {
                throw archive.damaged(
                        item.path() + " has " + entry.size() + " bytes; its manifest says " + item.size());
            }
            Path draft = drafts.resolve(item.path());
            Files.createDirectories(draft.getParent());
            MessageDigest digest = DigestUtils.getSha256Digest();
            Files.copy(new DigestInputStream(content, digest), draft);
            String sum = HexFormat.of().formatHex(digest.digest());
            if (!sum.equals(item.sha256())) {
                throw archive.damaged(item.path() + " has the sha256 " + sum + "; its manifest says " + item.sha256());
            }
            draft.toFile().setExecutable(item.kind() == BundleManifest.Kind.BINARY, false);
        }

        private Finding advised(Finding finding) {
            return switch (finding.id()) {
                case "archive-truncated", "archive-damaged" ->
                    Finding.error("bundle-damaged", finding.message())
                            .seen(archive.archive() + ": " + finding.evidence())
                            .fix("copy it again and compare its sha256 with the one that \"provision bundle\" printed,"
                                    + " or make it anew");
                case "archive-format" -> finding.message().contains("zstd") ? finding : noBundle(finding.evidence());
                default -> finding;
            };
        }

        private Finding noBundle(String reason) {
            return Finding.error("bundle-format", "artifacts_dir names a file that is not a bundle")
                    .seen(archive.archive() + ": " + reason)
                    .fix("name a file that \"provision bundle\" made, or unpack this one and name the folder");
        }
    }
}
