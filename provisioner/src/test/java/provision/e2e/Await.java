package provision.e2e;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Polls until assertions hold, and fails with the last one that did not. */
final class Await {
    /** Long enough for an emulated machine to start a pod while this one is busy. */
    private static final Duration LIMIT = Duration.ofMinutes(4);

    private static final Duration PAUSE = Duration.ofMillis(300);

    private Await() {}

    static void until(String what, Runnable assertions) {
        until(what, LIMIT, assertions);
    }

    static void until(String what, Duration limit, Runnable assertions) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (true) {
            try {
                assertions.run();
                return;
            } catch (AssertionError last) {
                if (System.nanoTime() - deadline > 0) {
                    throw new AssertionError("waited " + limit + " until " + what + ": " + last.getMessage(), last);
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
