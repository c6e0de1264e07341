package provision.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.ZipInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.channels.CloseShieldChannel;
import org.apache.commons.io.input.BoundedInputStream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.io.FileError;
import provision.kube.Documents;
import provision.plan.Trust;
import provision.ssh.Shell;

/**
 * A backup that has been read to its end and found sound. Its file stays open, so it cannot be swapped meanwhile.
 *
 * @param name what {@code restore} takes to find it again
 * @param keys by their paths on a control-plane host
 */
record BackupFile(
        String name,
        Contents contents,
        Map<String, Secret> keys,
        Trust trust,
        Shell.Input snapshot,
        long snapshotSize,
        String snapshotSum) {
    private static final int SMALL_PART = 1 << 20;
    private static final int HASH_BYTES = 32;
    private static final String ANOTHER =
            "copy it again from where it was made, in binary mode, or take another backup";

    /** Throws a failure that says what is wrong with any other file. */
    static BackupFile verify(Path file) {
        return verify(file, Optional.empty(), file);
    }

    /**
     * @param identity the private key, for one that is encrypted
     * @param scratch a folder with room for it in the clear, where it gets no name
     */
    static BackupFile verify(Path file, Optional<Path> identity, Path scratch) {
        try {
            FileChannel bytes = FileChannel.open(file);
            if (Age.claims(bytes)) {
                Path key = identity.orElseThrow(() -> new Failure(Finding.error("backup-key", "the backup is encrypted")
                        .seen(file + " is in the format of age")
                        .fix("name the file of its private key with --identity")));
                try (FileChannel sealed = bytes) {
                    bytes = Destination.nameless(scratch);
                    Age.decrypt(sealed, key, bytes);
                }
            }
            return verify(file.toAbsolutePath().normalize().toString(), bytes);
        } catch (IOException e) {
            throw new Failure(Finding.error("backup-file", "the backup cannot be read")
                    .seen(FileError.describe(e))
                    .fix("name a file that this user may read: a backup has mode 0600"));
        }
    }

    static BackupFile verify(String name, FileChannel file) throws IOException {
        if (!Format.claims(file)) {
            throw new Failure(Finding.error("backup-format", "the file is not a backup that provision made")
                    .seen(name + (file.size() == 0 ? " is empty" : " does not start like one"))
                    .fix("name a file that `provision backup` wrote, decrypted and uncompressed if you packed it;"
                            + " a bare etcd snapshot lacks the keys to read it"));
        }
        try {
            checkVersion(name, file);
            require(statedSeal(file).equals(Format.seal(file)), "it does not match its sha256");
            // A ZipFile that is collected closes its channel, which the caller may still be sending to the hosts.
            return read(
                    name,
                    ZipFile.builder()
                            .setSeekableByteChannel(CloseShieldChannel.<SeekableByteChannel>wrap(file))
                            .get());
        } catch (IOException | IllegalArgumentException e) {
            throw damaged(name + ": " + e.getMessage());
        }
    }

    static Failure damaged(String reason) {
        return new Failure(Finding.error("backup-damaged", "the backup is damaged")
                .seen(reason)
                .fix(ANOTHER));
    }

    /** Before all else, since a later format may be sealed in another way. */
    private static void checkVersion(String name, FileChannel file) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(Format.from(file, 0))) {
            zip.getNextEntry();
            String number = new String(zip.readNBytes(64), StandardCharsets.UTF_8).strip();
            require(number.matches("\\d{1,6}"), "it names no format");
            if (Integer.parseInt(number) > Format.VERSION) {
                throw new Failure(Finding.error("backup-format", "the backup was made by a newer provision")
                        .seen(name + " has format " + number + "; this one reads up to " + Format.VERSION)
                        .fix("update provision"));
            }
        }
    }

    private static String statedSeal(FileChannel file) throws IOException {
        long start = Math.max(0, file.size() - Format.SEAL.length() - Format.SUM_LENGTH);
        String text = new String(Format.from(file, start).readAllBytes(), StandardCharsets.ISO_8859_1);
        require(
                text.startsWith(Format.SEAL),
                "its " + file.size() + " bytes do not end in a checksum, so it was cut short or written over");
        return text.substring(Format.SEAL.length());
    }

    private static BackupFile read(String name, ZipFile zip) throws IOException {
        JsonNode manifest = Documents.parse(text(zip, Format.MANIFEST));
        JsonNode sums = manifest.required("sha256");
        Map<String, Secret> keys = new TreeMap<>();
        for (Map.Entry<String, JsonNode> part : sums.properties()) {
            if (!part.getKey().equals(Format.SNAPSHOT)) {
                String content = text(zip, part.getKey());
                compare(sums, part.getKey(), DigestUtils.sha256Hex(content));
                keys.put("/" + part.getKey(), new Secret(content));
            }
        }
        ZipArchiveEntry snapshot = entry(zip, Format.SNAPSHOT);
        return new BackupFile(
                name,
                Contents.parse(manifest),
                keys,
                Trust.of(keys),
                () -> zip.getInputStream(snapshot),
                snapshot.getSize(),
                checkSnapshot(zip, snapshot, sums));
    }

    /** etcd ends a snapshot with the sha256 of the database before it. */
    private static String checkSnapshot(ZipFile zip, ZipArchiveEntry snapshot, JsonNode sums) throws IOException {
        MessageDigest whole = DigestUtils.getSha256Digest();
        try (InputStream in =
                new DigestInputStream(new BufferedInputStream(zip.getInputStream(snapshot), 1 << 16), whole)) {
            byte[] database = DigestUtils.sha256(BoundedInputStream.builder()
                    .setInputStream(in)
                    .setMaxCount(Math.max(0, snapshot.getSize() - HASH_BYTES))
                    .get());
            byte[] stated = in.readNBytes(HASH_BYTES + 1);
            String sum = HexFormat.of().formatHex(whole.digest());
            compare(sums, Format.SNAPSHOT, sum);
            require(
                    snapshot.getSize() > HASH_BYTES && MessageDigest.isEqual(stated, database),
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

    private static ZipArchiveEntry entry(ZipFile zip, String name) throws IOException {
        ZipArchiveEntry entry = zip.getEntry(name);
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
