package provision.backup;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.utils.BoundedSeekableByteChannelInputStream;

/**
 * A backup is a zip archive, which can be written as the snapshot arrives and opened without provision. Its first
 * entry holds the format's number, and its comment ends in the sha256 of every byte before that sum.
 */
final class Format {
    static final int VERSION = 1;
    static final String FIRST = "provision-backup";
    static final String SNAPSHOT = "snapshot.db";
    static final String MANIFEST = "manifest.json";
    static final String SEAL = "provision backup, sha256 ";
    static final int SUM_LENGTH = 64;

    private static final int NAME_OFFSET = 30;

    private Format() {}

    /** The file's bytes from a position on, whatever else reads it meanwhile. Closing the stream leaves it open. */
    static InputStream from(FileChannel file, long position) throws IOException {
        return new BoundedSeekableByteChannelInputStream(position, file.size() - position, file);
    }

    /** Whether the file starts like a backup, whatever its state. */
    static boolean claims(FileChannel file) throws IOException {
        String head = new String(from(file, 0).readNBytes(NAME_OFFSET + FIRST.length()), StandardCharsets.ISO_8859_1);
        return head.startsWith("PK\u0003\u0004") && head.startsWith(FIRST, NAME_OFFSET);
    }

    /** What the file's last bytes should be. */
    static String seal(FileChannel file) throws IOException {
        InputStream sealed = new BoundedSeekableByteChannelInputStream(0, file.size() - SUM_LENGTH, file);
        return DigestUtils.sha256Hex(new BufferedInputStream(sealed, 1 << 16));
    }
}
