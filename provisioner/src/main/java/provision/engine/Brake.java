package provision.engine;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import provision.ssh.Shell;

/**
 * Stops a run at a safe point. Once it is pulled, a task ends the next time that it turns to a host, unless it is within
 * a section: a change, or several that belong together.
 */
final class Brake {
    /** Less than this is sent sooner than it could be taken back. */
    private static final int UPLOAD_BYTES = 1 << 20;

    private final Map<Thread, Deque<String>> sections = new LinkedHashMap<>();
    private volatile boolean pulled;

    /** Ends a task without a finding. It is no {@code Failure}, so that nothing takes it for a fault of the host. */
    static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    synchronized void pull() {
        pulled = true;
    }

    synchronized void check() {
        if (pulled && depth() == 0) {
            throw new Stopped();
        }
    }

    synchronized void enter(String description) {
        check();
        sections.computeIfAbsent(Thread.currentThread(), thread -> new ArrayDeque<>())
                .addLast(description);
    }

    synchronized void leave() {
        sections.computeIfPresent(Thread.currentThread(), (thread, open) -> {
            open.removeLast();
            return open.isEmpty() ? null : open;
        });
        notifyAll();
    }

    /** Waits at most this long for every section to end, and describes those that have not. */
    synchronized List<String> awaitRest(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!sections.isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return sections.values().stream().map(Deque::getFirst).toList();
    }

    /** The input of a change whose section this thread has just entered. */
    Upload upload(Shell.Input input) {
        return new Upload(input, depth() == 1);
    }

    private synchronized int depth() {
        Deque<String> open = sections.get(Thread.currentThread());
        return open == null ? 0 : open.size();
    }

    /**
     * An input that ends early once the brake is pulled. Its script then sees what it would after a dropped connection:
     * it refuses the fragment, and removes it.
     */
    final class Upload implements Shell.Input {
        private final Shell.Input input;
        private final boolean alone;
        private long sent;
        private boolean cut;

        private Upload(Shell.Input input, boolean alone) {
            this.input = input;
            this.alone = alone;
        }

        boolean wasCut() {
            return cut;
        }

        @Override
        public InputStream open() throws IOException {
            return new FilterInputStream(input.open()) {
                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                    cut = alone && pulled && sent > UPLOAD_BYTES;
                    int count = cut ? -1 : in.read(bytes, offset, length);
                    sent += Math.max(0, count);
                    return count;
                }
            };
        }
    }
}
