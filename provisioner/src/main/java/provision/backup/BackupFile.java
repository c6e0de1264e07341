package provision.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.kube.Documents;
import provision.plan.TextFile;
import provision.plan.Trust;

/** A backup that has been read to its end and found sound. */
record BackupFile(Path path, Contents contents, Trust trust, long snapshotSize, String snapshotSum) {
    private static final int SMALL_PART = 1 << 20;
    private static final int HASH_BYTES = 32;
    private static final String ANOTHER =
            "copy it again from where it was made, in binary mode, or take another backup";

    /** Throws a failure that says what is wrong with any other file. */
    static BackupFile verify(Path file) {
        try {
            if (!Format.claims(file)) {
                throw new Failure(Finding.error("backup-format", "the file is not a backup that provision made")
                        .seen(file + (Files.size(file) == 0 ? " is empty" : " does not start like one"))
                        .fix("name a file that `provision backup` wrote, decrypted and uncompressed if you packed it;"
                                + " a bare etcd snapshot lacks the keys to read it"));
            }
        } catch (IOException e) {
            throw new Failure(Finding.error("backup-file", "the backup cannot be read")
                    .seen(Destination.reason(e))
                    .fix("name a file that this user may read: a backup has mode 0600"));
        }
        try {
            checkVersion(file);
            String seal = statedSeal(file);
            BackupFile backup = read(file);
            require(seal.equals(Format.seal(file)), "its parts are sound, but the whole does not match its sha256");
            return backup;
        } catch (IOException | IllegalArgumentException e) {
            throw new Failure(Finding.error("backup-damaged", "the backup is damaged")
                    .seen(file + ": " + e.getMessage())
                    .fix(ANOTHER));
        }
    }

    InputStream openSnapshot() throws IOException {
        ZipFile zip = new ZipFile(path.toFile());
        try {
            return new FilterInputStream(zip.getInputStream(entry(zip, Format.SNAPSHOT))) {
                @Override
                public void close() throws IOException {
                    zip.close();
                }
            };
        } catch (IOException e) {
            zip.close();
            throw e;
        }
    }

    /** Before all else, since a later format may be sealed in another way. */
    private static void checkVersion(Path file) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
            zip.getNextEntry();
            String number = new String(zip.readNBytes(64), StandardCharsets.UTF_8).strip();
            require(number.matches("\\d{1,6}"), "it names no format");
            if (Integer.parseInt(number) > Format.VERSION) {
                throw new Failure(Finding.error("backup-format", "the backup was made by a newer provision")
                        .seen(file + " has format " + number + "; this one reads up to " + Format.VERSION)
                        .fix("update provision"));
            }
        }
    }

    private static String statedSeal(Path file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] end = new byte[(int) Math.min(in.length(), Format.SEAL.length() + Format.SUM_LENGTH)];
            in.seek(in.length() - end.length);
            in.readFully(end);
            String text = new String(end, StandardCharsets.ISO_8859_1);
            require(
                    text.startsWith(Format.SEAL),
                    "its " + in.length() + " bytes do not end in a checksum, so it was cut short or written over");
            return text.substring(Format.SEAL.length());
        }
    }

    private static BackupFile read(Path file) throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            JsonNode manifest = Documents.parse(text(zip, Format.MANIFEST));
            JsonNode sums = manifest.required("sha256");
            Map<String, Secret> keys = new TreeMap<>();
            for (Map.Entry<String, JsonNode> part : sums.properties()) {
                if (!part.getKey().equals(Format.SNAPSHOT)) {
                    String content = text(zip, part.getKey());
                    compare(sums, part.getKey(), TextFile.sha256(content));
                    keys.put("/" + part.getKey(), new Secret(content));
                }
            }
            ZipEntry snapshot = entry(zip, Format.SNAPSHOT);
            return new BackupFile(
                    file,
                    Contents.parse(manifest),
                    KeyFiles.read(keys),
                    snapshot.getSize(),
                    checkSnapshot(zip, snapshot, sums));
        }
    }

    /** etcd ends a snapshot with the sha256 of the database before it. */
    private static String checkSnapshot(ZipFile zip, ZipEntry snapshot, JsonNode sums) throws IOException {
        MessageDigest whole = Format.sha256();
        MessageDigest database = Format.sha256();
        try (InputStream in = zip.getInputStream(snapshot)) {
            Format.feed(in, snapshot.getSize() - HASH_BYTES, whole, database);
            byte[] stated = in.readNBytes(HASH_BYTES + 1);
            whole.update(stated);
            String sum = Format.hex(whole);
            compare(sums, Format.SNAPSHOT, sum);
            require(
                    snapshot.getSize() > HASH_BYTES && MessageDigest.isEqual(stated, database.digest()),
                    "the snapshot does not match the hash that etcd gave it");
            return sum;
        }
    }

    private static void compare(JsonNode sums, String part, String actual) {
        require(sums.path(part).asText().equals(actual), part + " does not match its sha256");
    }

    private static String text(ZipFile zip, String name) throws IOException {
        try (InputStream in = zip.getInputStream(entry(zip, name))) {
            return new String(in.readNBytes(SMALL_PART), StandardCharsets.UTF_8);
        }
    }

    private static ZipEntry entry(ZipFile zip, String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new IOException("it lacks " + name);
        }
        return entry;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
