package provision.artifacts;

import static org.apache.commons.compress.compressors.CompressorStreamFactory.GZIP;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.XZ;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.ZSTANDARD;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Unpacker.Entry;
import provision.artifacts.Unpacker.Kind;
import provision.artifacts.Unpacker.Visitor;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.io.Compression;

/** One pass over an archive. Faults in reading become failures at once, so that any IOException is the visitor's. */
final class ArchiveReader {
    /** The library unpacks its native code into the temporary folder. */
    static final String ZSTD_FIX =
            "name a folder that is not mounted noexec: JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=FOLDER";

    private static final int BUFFER = 1 << 16;
    private static final int BLOCK = 512;
    private static final int LONGEST_LINK = 4096;

    private final Unpacker source;
    private String place = "before its first entry";
    private long stated;

    @FunctionalInterface
    private interface Read<T> {
        T get() throws IOException;
    }

    ArchiveReader(Unpacker source) {
        this.source = source;
    }

    void read(Visitor visitor) throws IOException {
        InputStream file;
        try {
            file = Files.newInputStream(source.archive());
        } catch (IOException e) {
            throw LocalFile.unreadable(source.archive(), e);
        }
        try (InputStream raw = new BufferedInputStream(file, BUFFER)) {
            byte[] head = peek(raw, 4);
            if (ZipArchiveInputStream.matches(head, head.length)) {
                zip(visitor);
                return;
            }
            try (InputStream plain = reading(() -> decompressed(raw))) {
                tar(new BufferedInputStream(new Bounded(plain, source.limit(), this::tooLarge), BUFFER), visitor);
            }
        }
    }

    private InputStream decompressed(InputStream raw) throws IOException {
        try {
            return Compression.open(raw, GZIP, XZ, ZSTANDARD);
        } catch (LinkageError e) {
            throw new Failure(Finding.error("archive-format", source.label() + " needs zstd, which does not load here")
                    .seen(String.valueOf(e.getMessage()))
                    .fix(ZSTD_FIX));
        }
    }

    private void tar(InputStream plain, Visitor visitor) throws IOException {
        byte[] head = peek(plain, BLOCK);
        boolean empty = Arrays.equals(head, new byte[BLOCK]);
        if (!empty && !(head.length == BLOCK && isHeader(head))) {
            throw new Failure(Finding.error("archive-format", source.label() + " is not a tar or zip archive")
                    .seen(head.length == 0 ? "it is empty" : "it starts with \"" + printable(head) + "\"")
                    .fix("check where it comes from; tar, tar.gz, tar.xz, tar.zst and zip can be unpacked"));
        }
        Tar tar = new Tar(plain);
        for (TarArchiveEntry entry = reading(tar::getNextEntry); entry != null; entry = reading(tar::getNextEntry)) {
            if (!entry.isCheckSumOK()) {
                throw source.damaged("the header " + place + " has a wrong checksum");
            }
            Kind kind = kind(entry);
            String link = kind == Kind.SYMBOLIC_LINK || kind == Kind.HARD_LINK ? entry.getLinkName() : "";
            hand(new Entry(source.inside(entry.getName()), kind, entry.getRealSize(), link), tar, visitor);
        }
        if (!tar.closed) {
            throw truncated();
        }
        // A compressor's checksum comes after the tar's end.
        plain.transferTo(OutputStream.nullOutputStream());
    }

    /** By the index at its end, which alone tells links from files and a whole zip from a part. */
    private void zip(Visitor visitor) throws IOException {
        ZipFile opened;
        try {
            opened = ZipFile.builder().setPath(source.archive()).get();
        } catch (IOException e) {
            place = "without the index that closes a zip file";
            throw truncated();
        }
        try (ZipFile zip = opened) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntriesInPhysicalOrder())) {
                String name = source.inside(entry.getName());
                Kind kind = entry.isUnixSymlink() ? Kind.SYMBOLIC_LINK : entry.isDirectory() ? Kind.FOLDER : Kind.FILE;
                try (CheckedInputStream content =
                        new CheckedInputStream(reading(() -> zip.getInputStream(entry)), new CRC32())) {
                    String link = kind == Kind.SYMBOLIC_LINK
                            ? new String(reading(() -> content.readNBytes(LONGEST_LINK)), StandardCharsets.UTF_8)
                            : "";
                    hand(new Entry(name, kind, entry.getSize(), link), content, visitor);
                    if (content.getChecksum().getValue() != entry.getCrc()) {
                        throw source.damaged(name + " does not have the CRC that the archive states");
                    }
                }
            }
        }
    }

    private void hand(Entry entry, InputStream in, Visitor visitor) throws IOException {
        place = "in " + entry.name();
        if (entry.size() > source.limit() - stated) {
            throw tooLarge();
        }
        stated += entry.size();
        InputStream content = new Bounded(
                in,
                entry.size(),
                () -> oversize(entry.name() + " goes on past the " + entry.size() + " bytes stated for it"));
        if (!entry.name().isEmpty()) {
            visitor.visit(entry, content);
        }
        content.transferTo(OutputStream.nullOutputStream());
        place = "after " + entry.name();
    }

    private static Kind kind(TarArchiveEntry entry) {
        if (entry.isSymbolicLink() || entry.isLink()) {
            return entry.isLink() ? Kind.HARD_LINK : Kind.SYMBOLIC_LINK;
        }
        if (entry.isCharacterDevice() || entry.isBlockDevice() || entry.isFIFO()) {
            return Kind.OTHER;
        }
        return entry.isDirectory() ? Kind.FOLDER : Kind.FILE;
    }

    private static boolean isHeader(byte[] block) {
        try {
            return TarArchiveInputStream.matches(block, BLOCK) || TarUtils.verifyCheckSum(block);
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static String printable(byte[] head) {
        return new String(head, 0, Math.min(head.length, 60), StandardCharsets.ISO_8859_1).replaceAll("[^ -~]", ".");
    }

    private byte[] peek(InputStream in, int count) {
        return reading(() -> {
            in.mark(count);
            byte[] head = in.readNBytes(count);
            in.reset();
            return head;
        });
    }

    private <T> T reading(Read<T> read) {
        try {
            return read.get();
        } catch (IOException | IllegalArgumentException e) {
            boolean cut =
                    e instanceof EOFException || String.valueOf(e.getMessage()).matches("(?is).*truncated.*");
            throw cut ? truncated() : source.damaged(place + ": " + e.getMessage());
        }
    }

    private Failure truncated() {
        return new Failure(Finding.error("archive-truncated", source.label() + " is cut short")
                .seen("it ends after " + source.archive().toFile().length() + " bytes, " + place)
                .fix("copy or download it again; if it comes from a mirror, replace the mirror's copy"));
    }

    private Failure tooLarge() {
        return oversize("it passes the limit of " + source.limit() + " bytes " + place);
    }

    private Failure oversize(String seen) {
        return new Failure(Finding.error("archive-too-large", source.label() + " unpacks to more than it may")
                .seen(seen)
                .fix("check that it is the file you meant; if so, unpack it yourself and name the result by its path"));
    }

    /** The library takes the end of the input for the end of the archive. */
    private static final class Tar extends TarArchiveInputStream {
        private boolean closed;

        Tar(InputStream in) {
            super(in, StandardCharsets.UTF_8.name());
        }

        @Override
        protected boolean isEOFRecord(byte @Nullable [] block) {
            boolean end = super.isEOFRecord(block);
            closed |= end && block != null;
            return end;
        }
    }

    /** Leaves the stream under it open. */
    private final class Bounded extends InputStream {
        private final InputStream in;
        private final Supplier<Failure> excess;
        private long left;

        Bounded(InputStream in, long most, Supplier<Failure> excess) {
            this.in = in;
            this.left = most;
            this.excess = excess;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            int count = reading(() -> in.read(buffer, offset, length));
            left -= Math.max(count, 0);
            if (left < 0) {
                throw excess.get();
            }
            return count;
        }
    }
}
