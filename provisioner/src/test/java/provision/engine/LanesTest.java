package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Payload;

@Timeout(60)
class LanesTest {
    private final List<String> made = new CopyOnWriteArrayList<>();
    private final Phaser together = new Phaser(2);

    private static Change upload(String path, boolean missing) {
        return Change.of(path, Script.of("install-file"))
                .creating(missing)
                .writing(path, "")
                .reading(new Payload(50 << 20, InputStream::nullInputStream));
    }

    /** A file whose name has "pair" ends only once another such is under way. */
    private void make(Change change) {
        if (change.path().contains("pair")) {
            together.arriveAndAwaitAdvance();
        }
        if (change.path().contains("bad")) {
            throw new Failure(Finding.error("change-failed", change.path()));
        }
        made.add(change.path() + (Thread.currentThread().getName().equals("host") ? " in a lane" : ""));
    }

    @Test
    void onlyNewFilesOverlap() throws InterruptedException {
        try (Lanes lanes = new Lanes(this::make)) {
            lanes.make(upload("/bin/first", false));
            lanes.make(upload("/bin/pair1", true));
            lanes.make(upload("/bin/pair2", true));
            lanes.make(upload("/bin/replaced", false));
            lanes.make(upload("/cni/first", false));
            lanes.finish();
        }

        assertThat(made).startsWith("/bin/first").endsWith("/bin/replaced", "/cni/first");
        assertThat(made).contains("/bin/pair1 in a lane", "/bin/pair2 in a lane");
    }

    @Test
    void aFailureLetsTheOtherLaneEndAndNothingElseBegin() throws InterruptedException {
        try (Lanes lanes = new Lanes(this::make)) {
            lanes.make(upload("/bin/first", false));
            lanes.make(upload("/bin/pair-bad", true));
            lanes.make(upload("/bin/pair-good", true));

            assertThatThrownBy(() -> lanes.make(upload("/bin/replaced", false))).isInstanceOf(Failure.class);
        }

        assertThat(made).containsExactly("/bin/first", "/bin/pair-good in a lane");
    }
}
