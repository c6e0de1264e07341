package provision.engine;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Runs the same work for many hosts on a bounded pool. */
record Parallel(ExecutorService pool) {
    static Parallel of(int threads) {
        return new Parallel(Executors.newFixedThreadPool(threads, Parallel::daemon));
    }

    <K, V> Map<K, V> map(Collection<K> keys, Function<K, V> work) throws InterruptedException {
        Map<K, Future<V>> futures = new LinkedHashMap<>();
        keys.forEach(key -> futures.put(key, pool.submit(() -> work.apply(key))));
        Map<K, V> results = new LinkedHashMap<>();
        for (Map.Entry<K, Future<V>> entry : futures.entrySet()) {
            results.put(entry.getKey(), await(entry.getValue()));
        }
        return results;
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "host");
        thread.setDaemon(true);
        return thread;
    }

    static <V> V await(Future<V> future) throws InterruptedException {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }
}
