package provision.artifacts;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;
import java.util.Optional;

/** Remembers slow answers between runs, one sealed file each. Whatever goes wrong, the answer is worked out again. */
record DiskCache(Path folder) {

    Optional<String> get(String key) {
        try {
            String[] entry = Files.readString(file(key)).split("\n", 2);
            return entry.length == 2 && entry[0].equals(seal(key, entry[1])) ? Optional.of(entry[1]) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    void put(String key, String value) {
        try {
            Files.createDirectories(folder);
            Path draft = Files.createTempFile(folder, "entry", ".new");
            try {
                Files.writeString(draft, seal(key, value) + "\n" + value);
                Files.move(draft, file(key), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException ignored) {
            // A cache that cannot be written only costs time.
        }
    }

    private Path file(String key) {
        return folder.resolve(seal(key, ""));
    }

    private static String seal(String key, String value) {
        byte[] text = ("1\n" + key + "\n" + value).getBytes(StandardCharsets.UTF_8);
        return HexFormat.of().formatHex(LocalFile.newDigest().digest(text));
    }
}
