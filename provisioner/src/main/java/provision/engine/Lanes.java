package provision.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import provision.plan.Change;

/**
 * Makes one task's changes in order, except that a few large new files may be on their way at once: the link then has
 * work while the host hashes and syncs one of them, and a distant host gets several of SSH's windows.
 */
final class Lanes implements AutoCloseable {
    private static final int LANES = 4;
    private static final long LARGE = 1 << 20;

    private final Consumer<Change> maker;
    private final ExecutorService pool = Executors.newFixedThreadPool(LANES, Parallel::daemon);
    private final Deque<Future<?>> queued = new ArrayDeque<>();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    Lanes(Consumer<Change> maker) {
        this.maker = maker;
    }

    /** A failure comes from this call or a later one, once nothing is under way. */
    void make(Change change) throws InterruptedException {
        if (change.creates() && change.size() >= LARGE) {
            queued.add(pool.submit(() -> makeUnlessFailed(change)));
        } else {
            finish();
            maker.accept(change);
        }
    }

    private void makeUnlessFailed(Change change) {
        try {
            if (failure.get() == null) {
                maker.accept(change);
            }
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
        }
    }

    void finish() throws InterruptedException {
        while (!queued.isEmpty()) {
            Parallel.await(queued.remove());
        }
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
