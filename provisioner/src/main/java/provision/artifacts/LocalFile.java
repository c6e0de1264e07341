package provision.artifacts;

import static org.apache.commons.codec.digest.MessageDigestAlgorithms.SHA_256;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** A file whose digest is worked out once, and not again until the file changes. */
public class LocalFile {
    private final Path path;
    private final DiskCache cache;
    private final Lazy<String> sha256 = new Lazy<>(this::digest);

    public LocalFile(Path path, DiskCache cache) {
        this.path = path;
        this.cache = cache;
    }

    public Path path() {
        return path;
    }

    public long size() {
        try {
            return Files.size(path);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public String sha256() {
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
            String sum = new DigestUtils(SHA_256).digestAsHex(path);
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
