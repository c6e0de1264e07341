package provision.artifacts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import provision.io.AtomicFile;

/** Remembers slow answers between runs, one sealed file each. Whatever goes wrong, the answer is worked out again. */
public record DiskCache(Path folder) {

    public Optional<String> get(String key) {
        try {
            String[] entry = Files.readString(file(key)).split("\n", 2);
            return entry.length == 2 && entry[0].equals(seal(key, entry[1])) ? Optional.of(entry[1]) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public void put(String key, String value) {
        try {
            Files.createDirectories(folder);
            AtomicFile.write(file(key), seal(key, value) + "\n" + value);
        } catch (IOException ignored) {
            // A cache that cannot be written only costs time.
        }
    }

    private Path file(String key) {
        return folder.resolve(seal(key, ""));
    }

    private static String seal(String key, String value) {
        return DigestUtils.sha256Hex("1\n" + key + "\n" + value);
    }
}
