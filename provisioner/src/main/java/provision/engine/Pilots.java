package provision.engine;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Lets one host try a change before the others get it. */
final class Pilots {
    private final Map<String, Pilot> pilots = new ConcurrentHashMap<>();

    private record Pilot(String host, CompletableFuture<Boolean> passed) {}

    /** The change, with its checks. */
    interface Attempt {
        void make() throws InterruptedException;
    }

    /** A follower holds its thread while it waits. That starves nobody, because the pilot has one already. */
    void leadOrFollow(String description, String host, Attempt attempt) throws InterruptedException {
        Pilot own = new Pilot(host, new CompletableFuture<>());
        Pilot first = pilots.putIfAbsent(description, own);
        if (first == null) {
            try {
                attempt.make();
                own.passed().complete(true);
            } catch (Failure failure) {
                own.passed().complete(false);
                throw failure;
            } catch (InterruptedException | RuntimeException | Error stopped) {
                own.passed().completeExceptionally(new Brake.Stopped());
                throw stopped;
            }
        } else if (Parallel.await(first.passed())) {
            attempt.make();
        } else {
            throw new Failure(List.of(halted(description, first.host())));
        }
    }

    private static Finding halted(String description, String pilot) {
        return Finding.error("rollout-halted", "a change that failed on the first host was not made here")
                .seen(pilot + " was the first to " + description)
                .fix("fix what failed on " + pilot + "; if the fault is that host's alone, leave it out with --limit");
    }
}
