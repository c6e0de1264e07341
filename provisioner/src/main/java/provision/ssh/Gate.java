package provision.ssh;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;

/**
 * Paces the logins to one server, above all a bastion, to stay under its MaxStartups. The first goes alone, so that a
 * wrong password or a dead server costs one try and not one for every host behind it.
 */
final class Gate {
    private static final int AT_ONCE = 6;

    private final Semaphore permits = new Semaphore(1);
    private final AtomicBoolean proven = new AtomicBoolean();
    private volatile @Nullable Failure failure;

    <T> T pass(Supplier<T> login) throws InterruptedException {
        permits.acquire();
        try {
            Failure earlier = failure;
            if (earlier != null) {
                throw earlier;
            }
            T result = login.get();
            if (!proven.getAndSet(true)) {
                permits.release(AT_ONCE - 1);
            }
            return result;
        } catch (Failure e) {
            if (!proven.get()) {
                failure = e;
            }
            throw e;
        } finally {
            permits.release();
        }
    }
}
