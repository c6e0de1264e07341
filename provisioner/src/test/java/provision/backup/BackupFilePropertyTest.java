package provision.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.codec.digest.DigestUtils;
import provision.diagnostic.Failure;
import provision.testing.Oracle;

class BackupFilePropertyTest {
    private static final Contents CONTENTS = Samples.contents("1.34.3", "3.5.16");

    @Provide
    Arbitrary<Map<String, String>> settings() {
        return Arbitraries.maps(Oracle.awkward(), Oracle.awkward()).ofMaxSize(3);
    }

    @Property(seed = "1", tries = 15)
    void anySnapshotInAnyPiecesReadsBack(
            @ForAll @IntRange(min = 1, max = 140_000) int size,
            @ForAll("settings") Map<String, String> settings,
            @ForAll long revision,
            @ForAll Random random)
            throws IOException {
        byte[] database = new byte[size];
        random.nextBytes(database);
        byte[] snapshot = ByteBuffer.allocate(size + 32)
                .put(database)
                .put(DigestUtils.sha256(database))
                .array();
        Contents contents = new Contents(
                "id",
                CONTENTS.taken(),
                "node1",
                revision,
                CONTENTS.kubernetes(),
                CONTENTS.etcd(),
                settings,
                Map.of(),
                Optional.empty());
        try (Oracle scratch = Oracle.open();
                FileChannel file = Destination.create(scratch.folder().resolve("backup"))) {
            BackupWriter.write(file, contents, Samples.TRUST.files(), sink -> {
                ByteBuffer rest = ByteBuffer.wrap(snapshot);
                while (rest.hasRemaining()) {
                    byte[] piece = new byte[Math.min(rest.remaining(), random.nextInt(20_000))];
                    rest.get(piece);
                    sink.accept(piece);
                }
            });

            BackupFile backup = BackupFile.verify("backup", file);

            assertThat(backup.contents()).isEqualTo(contents);
            assertThat(backup.keys()).isEqualTo(Samples.TRUST.files());
            assertThat(backup.snapshot().open()).hasBinaryContent(snapshot);
            assertThat(backup.snapshotSum()).isEqualTo(DigestUtils.sha256Hex(snapshot));
        }
    }

    /** With a new seal the damage reaches the zip reader, as if the file had been edited or badly written. */
    @Property(seed = "2", tries = 1)
    void damageIsRefusedOrHarmless(@ForAll Random random) throws IOException {
        try (Oracle scratch = Oracle.open();
                FileChannel file = Destination.create(scratch.folder().resolve("backup"))) {
            Samples.write(file, Samples.snapshot());
            byte[] sound = Format.from(file, 0).readAllBytes();
            int sealed = sound.length - Format.SUM_LENGTH;
            for (int round = 0; round < 120; round++) {
                byte[] bytes = sound.clone();
                // The zip's index, at the end, has the most structure.
                int at = random.nextInt(random.nextBoolean() ? 0 : sealed - 1000, sealed);
                bytes[at] ^= (byte) random.nextInt(1, 256);
                file.write(ByteBuffer.wrap(bytes), 0);
                boolean sealedAgain = round % 4 > 0;
                if (sealedAgain) {
                    file.write(StandardCharsets.US_ASCII.encode(Format.seal(file)), sealed);
                }
                try {
                    BackupFile backup = BackupFile.verify("backup", file);
                    assertThat(sealedAgain)
                            .as("byte %d was changed unnoticed", at)
                            .isTrue();
                    assertThat(backup.keys()).isEqualTo(Samples.TRUST.files());
                    assertThat(backup.snapshot().open()).hasBinaryContent(Samples.snapshot());
                } catch (Failure refusal) {
                    assertThat(refusal.findings().get(0).id()).isIn("backup-damaged", "backup-format");
                }
            }
        }
    }
}
