package provision.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

class BackupFileTest {
    @TempDir
    Path folder;

    @Test
    void whatWasWrittenIsReadBack() throws IOException {
        BackupFile backup = BackupFile.verify(Samples.write(folder.resolve("b"), Samples.snapshot()));

        assertThat(backup.contents()).isEqualTo(Samples.contents("1.34.3", "3.5.16"));
        assertThat(backup.trust().files()).hasSize(8).isEqualTo(Samples.TRUST.files());
        try (InputStream snapshot = backup.snapshot().open()) {
            assertThat(snapshot).hasBinaryContent(Samples.snapshot());
        }
    }

    @Test
    void aFileThatWasReadBackStaysOpenAfterAGarbageCollection() throws IOException, InterruptedException {
        try (FileChannel file = FileChannel.open(Samples.write(folder.resolve("b"), Samples.snapshot()))) {
            BackupFile.verify("b", file);
            for (int round = 0; round < 5; round++) {
                System.gc();
                Thread.sleep(20);
            }

            assertThat(file.isOpen()).isTrue();
        }
    }

    @Test
    void theFileIsPrivateBeforeItHoldsAnything() throws IOException {
        Path file = folder.resolve("b");
        Destination.create(file).close();

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void aChangedByteIsNoticedWhereverItIs() throws IOException {
        byte[] sound = Files.readAllBytes(Samples.write(folder.resolve("b"), Samples.snapshot()));
        for (int at : IntStream.range(0, sound.length)
                .filter(index -> index < 100 || index > sound.length - 120 || index % 97 == 0)
                .toArray()) {
            byte[] bytes = sound.clone();
            bytes[at] ^= 0x10;

            assertThat(refusal(bytes).id()).as("byte %d", at).isIn("backup-damaged", "backup-format");
        }
    }

    @Test
    void aFileThatWasCutShortOrAddedToIsDamaged() throws IOException {
        byte[] sound = Files.readAllBytes(Samples.write(folder.resolve("b"), Samples.snapshot()));
        for (int length : List.of(50, 200, sound.length / 2, sound.length - 1, sound.length + 1)) {
            assertThat(refusal(Arrays.copyOf(sound, length)).id()).isEqualTo("backup-damaged");
        }
        assertThat(refusal(Arrays.copyOf(sound, sound.length / 2)).evidence()).contains("cut short");
    }

    @Test
    void aSnapshotThatChangedBeforeItWasPackedFailsEtcdsOwnHash() throws IOException {
        byte[] snapshot = Samples.snapshot();
        snapshot[7] ^= 1;

        assertThat(refusal(Files.readAllBytes(Samples.write(folder.resolve("b"), snapshot)))
                        .evidence())
                .contains("the hash that etcd gave it");
        assertThat(refusal(Files.readAllBytes(Samples.write(folder.resolve("empty"), new byte[0])))
                        .id())
                .isEqualTo("backup-damaged");
    }

    @Test
    void otherFilesAndNewerFormatsAreNamed() throws IOException {
        Path newer = folder.resolve("newer");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(newer))) {
            zip.putNextEntry(new ZipEntry(Format.FIRST));
            zip.write("2\n".getBytes(StandardCharsets.UTF_8));
        }

        assertThat(refusal(Files.readAllBytes(newer)).evidence()).contains("has format 2");
        assertThat(refusal(Samples.snapshot()).id()).isEqualTo("backup-format");
        assertThat(refusal(new byte[0]).evidence()).contains("is empty");
    }

    private Finding refusal(byte[] bytes) throws IOException {
        Path file = Files.write(folder.resolve("tried"), bytes);
        Failure failure = catchThrowableOfType(Failure.class, () -> BackupFile.verify(file));
        assertThat(failure).as("the refusal").isNotNull();
        return failure.findings().get(0);
    }
}
