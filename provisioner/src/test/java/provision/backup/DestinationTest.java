package provision.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DestinationTest {
    @TempDir
    Path folder;

    @Test
    void nothingButABackupIsReplaced() throws IOException {
        Path inventory = Files.writeString(folder.resolve("hosts.yaml"), "all: {}");
        Path link = Files.createSymbolicLink(folder.resolve("link"), inventory);
        Path dangling = Files.createSymbolicLink(folder.resolve("dangling"), folder.resolve("gone"));

        for (Path taken : new Path[] {inventory, link, dangling, folder, folder.resolve("unmounted/b")}) {
            assertThatThrownBy(() -> new Backup(taken, Optional.empty(), new Age(List.of()), taken))
                    .hasMessageContaining("backup-file");
        }
    }

    @Test
    void everyEarlierBackupIsKeptUnderANameOfItsOwn() throws IOException {
        Path file = Files.createFile(folder.resolve("b"));

        assertThat(save(file, 1)).isEmpty();
        byte[] first = Files.readAllBytes(file);
        Path kept = save(file, 2).orElseThrow();
        Files.setLastModifiedTime(file, Files.getLastModifiedTime(kept));

        assertThat(save(file, 3).orElseThrow()).isNotEqualTo(kept);
        assertThat(kept).hasBinaryContent(first);
        assertThat(folder.toFile().list()).hasSize(3);
    }

    @Test
    void aRunThatFailsLeavesTheEarlierBackupAndClearsAKilledRunsDraft() throws IOException {
        Path file = Samples.write(folder.resolve("b"), Samples.snapshot());
        byte[] earlier = Files.readAllBytes(file);
        Files.createFile(folder.resolve(".b.partial-999999999"));

        try (Destination destination = Destination.of(file);
                FileChannel draft = destination.newDraft()) {
            draft.write(ByteBuffer.allocate(4));
        }

        assertThat(file).hasBinaryContent(earlier);
        assertThat(folder.toFile().list()).containsExactly("b");
    }

    private static Optional<Path> save(Path file, int size) throws IOException {
        try (Destination destination = Destination.of(file);
                FileChannel draft = destination.newDraft()) {
            Samples.write(draft, new byte[size]);
            return destination.publish();
        }
    }
}
