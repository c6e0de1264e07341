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

    boolean isPulled() {
        return pulled;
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

    /**
     * The input of a change, which ends early if it is an upload and the brake is pulled. Its script then sees what it
     * would after a dropped connection: it refuses the fragment, and removes it.
     */
    InputStream cuttable(InputStream input) {
        return depth() > 1 ? input : new Upload(input);
    }

    private synchronized int depth() {
        Deque<String> open = sections.get(Thread.currentThread());
        return open == null ? 0 : open.size();
    }

    private final class Upload extends FilterInputStream {
        private long sent;

        Upload(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = pulled && sent > UPLOAD_BYTES ? -1 : in.read(bytes, offset, length);
            sent += Math.max(0, count);
            return count;
        }
    }
}
