package provision.ssh;

import java.time.Duration;

/** What one connection's uploads have shown of its speed. */
final class Pace {
    /** An upload also slows down while the host is busy, and compressing would then only add to its work. */
    private static final long PROOF_LASTS = Duration.ofSeconds(60).toNanos();

    private final Uplink uplink;
    private boolean slow;
    private boolean proven;
    private long provenAt;

    Pace(Uplink uplink) {
        this.uplink = uplink;
    }

    Uplink uplink() {
        return uplink;
    }

    synchronized boolean isSlow() {
        return slow;
    }

    /** @param telling whether the frame was so long that no buffer on the way can have flattered it */
    synchronized void frameLeft(long bytes, long began, long ended, boolean telling) {
        boolean crawled = uplink.isSlow(bytes, ended - began);
        if (telling && Uplink.isFast(bytes, ended - began)) {
            proven = true;
            provenAt = ended;
        }
        slow = crawled && !(proven && ended - provenAt < PROOF_LASTS);
    }
}
