package provision.artifacts.download;

import java.time.Duration;
import java.util.function.Consumer;
import provision.artifacts.Progress;

/** Reports the progress of one download, a few times a second at most. */
final class Meter {
    private static final long INTERVAL = Duration.ofMillis(200).toNanos();

    private final String subject;
    private final Consumer<Progress> listener;
    private long last = System.nanoTime();
    private long earlierParts;
    private long done;
    private long total;
    private boolean totalFixed;

    Meter(String subject, Consumer<Progress> listener) {
        this.subject = subject;
        this.listener = listener;
    }

    /** For a download in parts, whose sizes are known beforehand. */
    void expect(long bytes) {
        total = bytes;
        totalFixed = true;
    }

    void partDone(long size) {
        earlierParts += size;
        done = earlierParts;
    }

    void at(long bytes, long size) {
        done = earlierParts + bytes;
        total = totalFixed ? total : Math.max(0, size);
        if (System.nanoTime() - last >= INTERVAL) {
            say(Progress.State.RUNNING, "");
        }
    }

    void say(Progress.State state, String note) {
        last = System.nanoTime();
        listener.accept(new Progress(subject, state, done, total, note));
    }
}
