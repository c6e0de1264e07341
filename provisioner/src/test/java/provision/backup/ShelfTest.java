package provision.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.testing.Sites;

class ShelfTest {
    @Test
    void onlyThisClustersOldestBackupsGoWhateverTheClockSays(@TempDir Path folder) throws IOException {
        Shelf shelf = new Shelf(folder, 2);
        Instant now = Sites.CLOCK.instant();
        Path oldest = Files.writeString(shelf.next("0123456789", now.minusSeconds(60), true), "a");
        Files.writeString(shelf.next("0123456789", now.minusSeconds(30), false), "b");
        Files.createFile(shelf.next("0123456789", now.minusSeconds(10), false));
        Files.writeString(shelf.next("0123456789", now.plusSeconds(60), false), "of a wrong clock");
        Files.writeString(shelf.next("another", now.minusSeconds(90), false), "c");
        Files.writeString(folder.resolve(oldest.getFileName() + ".mine"), "d");

        assertThat(shelf.surplus("0123456789", shelf.next("0123456789", now, false)))
                .containsExactly(oldest);
    }
}
