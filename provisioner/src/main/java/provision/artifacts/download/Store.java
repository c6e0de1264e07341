package provision.artifacts.download;

import static org.apache.commons.codec.digest.MessageDigestAlgorithms.SHA_256;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.file.PathUtils;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.DiskCache;
import provision.artifacts.LocalFile;
import provision.diagnostic.Finding;
import provision.io.FileError;

/**
 * The cache of downloads. A file lies in a folder named for its sha256, arrives there by a rename, and is held to that
 * sum whenever it is used. An index leads from what was asked for to the sum.
 */
final class Store {
    private static final String FORMAT = "1";
    private static final long LOCK_POLL_MILLIS = 100;

    private final Path root;
    private final DiskCache index;
    private final DiskCache digests;

    /** The right to work on one download, and the folder for its unfinished files. It ends with the process, too. */
    record Claim(Path folder, FileChannel lock) implements AutoCloseable {
        void clear() throws IOException {
            PathUtils.deleteDirectory(folder);
        }

        @Override
        public void close() throws IOException {
            lock.close();
        }
    }

    Store(Path cache) {
        root = cache.resolve("downloads").resolve(FORMAT);
        index = new DiskCache(root.resolve("index"));
        digests = new DiskCache(cache);
    }

    /** Empty also if the file has been damaged since. */
    Optional<Path> find(String key, String name) {
        return index.get(key + " " + name)
                .filter(sum -> Files.isRegularFile(place(sum, name)))
                .filter(sum -> new LocalFile(place(sum, name), digests).sha256().equals(sum))
                .map(sum -> place(sum, name));
    }

    /** The sha256 of what was kept under that name. */
    Optional<String> sum(String key, String name) {
        return index.get(key + " " + name);
    }

    Path keep(String key, String name, Path draft) throws IOException {
        String sum = new DigestUtils(SHA_256).digestAsHex(draft);
        Path file = place(sum, name);
        Files.createDirectories(root.resolve(sum));
        if (!ArtifactRequest.isImage(name)) {
            draft.toFile().setExecutable(true);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        index.put(key + " " + name, sum);
        return file;
    }

    Claim claim(String key, Runnable whenBusy) throws IOException, InterruptedException {
        String name = DigestUtils.sha256Hex(key);
        Path partial = Files.createDirectories(root.resolve("partial"));
        // The lock's file stays: removing it would let two runs lock two files of one name.
        FileChannel lock =
                FileChannel.open(partial.resolve(name + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (!tryLock(lock)) {
                whenBusy.run();
                while (!tryLock(lock)) {
                    Thread.sleep(LOCK_POLL_MILLIS);
                }
            }
            return new Claim(Files.createDirectories(partial.resolve(name)), lock);
        } catch (IOException | InterruptedException e) {
            lock.close();
            throw e;
        }
    }

    Finding unwritable(IOException cause) {
        return Finding.error("cache-unwritable", "downloads cannot be kept on this machine")
                .seen(FileError.describe(cause).replaceAll("/partial/\\S*[^:\\s]", "") + "\nthe cache is " + root)
                .fix("make room there and let this user write to it, or set XDG_CACHE_HOME to another folder");
    }

    private static boolean tryLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    private Path place(String sum, String name) {
        return root.resolve(sum)
                .resolve(
                        ArtifactRequest.isImage(name)
                                ? ArtifactRequest.archiveName(name)
                                : name.substring(name.lastIndexOf('/') + 1));
    }
}
