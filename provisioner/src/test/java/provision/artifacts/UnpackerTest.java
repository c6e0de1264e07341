package provision.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Failure;

class UnpackerTest {
    private static final String LONG =
            new Random(1).ints(3000).mapToObj(Integer::toHexString).collect(Collectors.joining());

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"tar", "gz", "xz", "zstd", "zip"})
    void extractsWhatIsChosenFromAnyFormat(String format) throws IOException {
        Unpacker archive =
                file(pack(format, "./v1/etcd=" + LONG, "v1/README=no", "v1/ctl>../real", "real=yes", "sh>/bin/sh"));

        Map<String, Path> files = archive.extract(
                folder.resolve("out"),
                name -> Optional.ofNullable(
                        Map.of("v1/etcd", "etcd", "v1/ctl", "bin/ctl").get(name)));

        assertThat(files).containsOnlyKeys("etcd", "bin/ctl");
        assertThat(folder.resolve("out/etcd")).hasContent(LONG).isExecutable();
        assertThat(folder.resolve("out/bin/ctl")).hasContent("yes").matches(path -> !Files.isSymbolicLink(path));
        assertThat(folder.resolve("out").toFile().list()).containsOnly("etcd", "bin");
    }

    @Test
    void aVisitorSeesLinksAsTheyAreAndMayCloseItsStream() throws IOException {
        List<String> seen = new ArrayList<>();
        file(pack("gz", "a=12345", "sh>/bin/busybox", "b=678")).visit((entry, content) -> {
            seen.add(entry.name() + " " + entry.link() + new String(content.readNBytes(2), UTF_8));
            content.close();
        });
        assertThat(seen).containsExactly("a 12", "sh /bin/busybox", "b 67");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "xz", "zstd", "zip"})
    void aCutAnywhereIsFound(String format) throws IOException {
        byte[] whole = pack(format, "a=1", "b=" + LONG);
        for (int length : List.of(20, whole.length / 2, whole.length - 3)) {
            refused(file(Arrays.copyOf(whole, length)), "archive-truncated");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {512, 1024, 1100, 5000})
    void aTarCutBetweenEntriesIsFoundToo(int length) throws IOException {
        refused(file(Arrays.copyOf(pack("tar", "a=1", "b=" + LONG), length)), "archive-truncated");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "xz", "zip"})
    void aChangedByteIsFound(String format) throws IOException {
        byte[] bytes = pack(format, "a=" + LONG);
        int checksum = format.equals("zip") ? index(bytes) + 16 : bytes.length - (format.equals("gz") ? 6 : 10);
        bytes[checksum] ^= 1;
        refused(file(bytes), "archive-damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../b=x", "a/../../b=x", "/b=x", "b>../c", "b>/c", "b>d/c,d/c>../../e", "d>..,d/b=x"})
    void nothingLeavesTheFolder(String entries) throws IOException {
        for (String format : List.of("gz", "zip")) {
            refused(file(pack(format, ("first=1," + entries).split(","))), "archive-escapes");
        }
    }

    @Test
    void aLinkThatLeadsNowhereIsNamed() throws IOException {
        refused(file(pack("tar", "a>b", "b>a")), "archive-damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tar", "zstd", "zip"})
    void theLimitHoldsForTheSumOfEntries(String format) throws IOException {
        Path archive = file(pack(format, "a=" + LONG, "b=" + LONG)).archive();
        refused(new Unpacker(archive, "it", LONG.length() * 3L / 2), "archive-too-large");
    }

    @Test
    void anEntryMayNotPassItsStatedSize() throws IOException {
        byte[] zip = pack("zip", "a=" + LONG);
        ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN).putInt(index(zip) + 24, 10);
        refused(file(zip), "archive-too-large");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 100})
    void anErrorPageIsNoArchive(int lines) throws IOException {
        refused(file("<html>Sign in\n".repeat(lines).getBytes(UTF_8)), "archive-format");
    }

    @Test
    void aFolderThatCannotBeWrittenIsNotBlamedOnTheArchive() throws IOException {
        Unpacker archive = file(pack("tar", "a=1"));
        assertThatThrownBy(() -> archive.extract(archive.archive().resolve("out"), Optional::of))
                .hasMessageStartingWith("archive-unwritable");
    }

    @Test
    void theDraftOfAKilledRunIsSweptAndALiveOneIsNot() throws IOException {
        Path killed = Files.createDirectories(folder.resolve(".provision-draft-1/part"))
                .getParent();
        Files.setLastModifiedTime(killed, FileTime.fromMillis(1000));
        Files.createDirectory(folder.resolve(".provision-draft-2"));

        file(pack("tar", "a=1")).extract(folder.resolve("out"), Optional::of);

        assertThat(folder.toFile().list()).containsOnly("download", "out", ".provision-draft-2");
    }

    private void refused(Unpacker archive, String id) {
        assertThatThrownBy(() -> archive.extract(folder.resolve("out"), Optional::of))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith(id);
        assertThat(folder.toFile().list()).containsOnly("download");
    }

    private Unpacker file(byte[] bytes) throws IOException {
        return new Unpacker(Files.write(folder.resolve("download"), bytes));
    }

    private static int index(byte[] zip) {
        return ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN).getInt(zip.length - 6);
    }

    /** Each entry is "name=content", or "name>target" for a link. */
    private static byte[] pack(String format, String... entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (format.equals("zip")) {
            try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
                for (String text : entries) {
                    String[] parts = text.split("[=>]");
                    ZipArchiveEntry entry = new ZipArchiveEntry(parts[0]);
                    entry.setUnixMode(text.contains(">") ? 0120777 : 0100644);
                    zip.putArchiveEntry(entry);
                    zip.write(parts[1].getBytes(UTF_8));
                    zip.closeArchiveEntry();
                }
            }
            return bytes.toByteArray();
        }
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(
                format.equals("tar")
                        ? bytes
                        : new CompressorStreamFactory().createCompressorOutputStream(format, bytes))) {
            for (String text : entries) {
                String[] parts = text.split("[=>]");
                boolean link = text.contains(">");
                byte[] content = link ? new byte[0] : parts[1].getBytes(UTF_8);
                TarArchiveEntry entry =
                        new TarArchiveEntry(parts[0], link ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL, true);
                entry.setLinkName(link ? parts[1] : "");
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
