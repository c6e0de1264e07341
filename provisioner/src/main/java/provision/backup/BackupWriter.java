package provision.backup;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;
import provision.diagnostic.Secret;
import provision.kube.Documents;
import provision.ssh.Shell;

/** Fills an empty file in the backup's {@link Format}. */
final class BackupWriter {
    private BackupWriter() {}

    /**
     * @param keys by their paths on a control-plane host
     * @param snapshot pours the snapshot into the sink that it is given
     */
    static void write(FileChannel channel, Contents contents, Map<String, Secret> keys, Consumer<Shell.Sink> snapshot)
            throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(
                new BufferedOutputStream(CloseShieldOutputStream.wrap(Channels.newOutputStream(channel)), 1 << 16))) {
            zip.setLevel(Deflater.BEST_SPEED);
            add(zip, Format.FIRST, Format.VERSION + "\n");
            Map<String, String> sums = new TreeMap<>();
            sums.put(Format.SNAPSHOT, addSnapshot(zip, snapshot));
            for (Map.Entry<String, Secret> key : keys.entrySet()) {
                String name = key.getKey().substring(1);
                add(zip, name, key.getValue().reveal());
                sums.put(name, DigestUtils.sha256Hex(key.getValue().reveal()));
            }
            Map<String, Object> manifest = Documents.merge(contents.document(), Map.of("sha256", sums));
            add(zip, Format.MANIFEST, Documents.tree(manifest).toPrettyString() + "\n");
            zip.setComment(Format.SEAL + "0".repeat(Format.SUM_LENGTH));
            zip.finish();
            zip.flush();
            channel.write(
                    ByteBuffer.wrap(Format.seal(channel).getBytes(StandardCharsets.US_ASCII)),
                    channel.size() - Format.SUM_LENGTH);
        }
    }

    private static String addSnapshot(ZipOutputStream zip, Consumer<Shell.Sink> snapshot) throws IOException {
        MessageDigest digest = DigestUtils.getSha256Digest();
        zip.putNextEntry(new ZipEntry(Format.SNAPSHOT));
        snapshot.accept(bytes -> {
            digest.update(bytes);
            try {
                zip.write(bytes);
            } catch (IOException e) {
                throw Destination.unwritable(e);
            }
        });
        return HexFormat.of().formatHex(digest.digest());
    }

    private static void add(ZipOutputStream zip, String name, String content) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(content.getBytes(StandardCharsets.UTF_8));
    }
}
