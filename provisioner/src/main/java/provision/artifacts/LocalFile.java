package provision.artifacts;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** A file whose digest is worked out once, and not again until the file changes. */
final class LocalFile {
    private final Path path;
    private final DiskCache cache;
    private final Lazy<String> sha256 = new Lazy<>(this::digest);

    LocalFile(Path path, DiskCache cache) {
        this.path = path;
        this.cache = cache;
    }

    static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }

    Path path() {
        return path;
    }

    long size() {
        try {
            return Files.size(path);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    String sha256() {
        return sha256.get();
    }

    Failure unreadable(IOException cause) {
        return unreadable(path, cause);
    }

    static Failure unreadable(Path path, IOException cause) {
        String reason = cause instanceof NoSuchFileException
                ? "no such file"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new Failure(Finding.error("artifact-unreadable", path.getFileName() + " cannot be read on this machine")
                .seen(path + ": " + reason)
                .fix("put the file there, readable by the user who runs provision, or correct the path"));
    }

    private String digest() {
        try {
            Optional<String> stamp = stamp();
            Optional<String> known = stamp.flatMap(cache::get);
            if (known.isPresent()) {
                return known.get();
            }
            MessageDigest digest = newDigest();
            try (InputStream in = Files.newInputStream(path)) {
                byte[] buffer = new byte[1 << 16];
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    digest.update(buffer, 0, count);
                }
            }
            String sum = HexFormat.of().formatHex(digest.digest());
            if (stamp.equals(stamp())) {
                stamp.ifPresent(key -> cache.put(key, sum));
            }
            return sum;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Includes the change time, which unlike the modification time no copy can preserve. */
    private Optional<String> stamp() throws IOException {
        if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return Optional.empty();
        }
        Map<String, Object> attributes = Files.readAttributes(path, "unix:size,lastModifiedTime,ctime,ino");
        return Optional.of("sha256 " + path.toRealPath() + " " + new TreeMap<>(attributes));
    }
}
