package provision.report;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import provision.artifacts.Progress;

/** Thins progress out for output that cannot be redrawn: a slow download still shows life, and a fast one no flood. */
final class Sparse {
    private static final long INTERVAL = Duration.ofSeconds(10).toNanos();

    private final Map<String, Long> lastShown = new HashMap<>();

    boolean admits(Progress progress) {
        long now = System.nanoTime();
        Long last = lastShown.get(progress.subject());
        if (progress.state() == Progress.State.RUNNING && last != null && now - last < INTERVAL) {
            return false;
        }
        lastShown.put(progress.subject(), now);
        return true;
    }
}
