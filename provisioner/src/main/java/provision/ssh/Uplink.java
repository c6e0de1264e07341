package provision.ssh;

import java.util.concurrent.atomic.AtomicInteger;

/** The controller's side of all uploads: says when a link is so slow that compressing pays. */
final class Uplink {
    /** Somewhat less than one core deflates at the fastest level. */
    private static final long DEFLATED_PER_SECOND = 30_000_000;

    private final AtomicInteger uploads = new AtomicInteger();
    private final int spareCores;

    /** Half of the cores are left to encryption. */
    Uplink(int cores) {
        spareCores = Math.max(1, cores / 2);
    }

    void begin() {
        uploads.incrementAndGet();
    }

    void end() {
        uploads.decrementAndGet();
    }

    static boolean isFast(long bytes, long nanos) {
        return bytes * 1e9 > 2.0 * DEFLATED_PER_SECOND * nanos;
    }

    /** Many uploads can each be slow because the controller is busy, which compressing would make worse. */
    boolean isSlow(long bytes, long nanos) {
        double share = Math.min(1, (double) spareCores / Math.max(1, uploads.get()));
        return bytes * 1e9 < DEFLATED_PER_SECOND * share * nanos;
    }
}
