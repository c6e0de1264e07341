package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** A client of a replicated application, which asks for its page at every host's NodePort in turn. */
final class Visitor implements AutoCloseable {
    private final Map<String, Integer> failures = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> visiting;
    private volatile boolean stopped;
    private volatile int rounds;
    private volatile int outages;

    Visitor(List<LabHost> hosts, int port) {
        visiting = CompletableFuture.runAsync(() -> keepVisiting(hosts, port), work -> new Thread(work).start());
    }

    private void keepVisiting(List<LabHost> hosts, int port) {
        for (int round = 1, lost = 0; !stopped; round++) {
            List<LabHost> silent =
                    hosts.stream().filter(host -> !answers(host, port)).toList();
            silent.forEach(host -> failures.merge(host.name(), 1, Integer::sum));
            lost += silent.size() == hosts.size() ? 1 : 0;
            outages = lost;
            rounds = round;
            LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
        }
    }

    static boolean answers(LabHost host, int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(host.address(), port), 3000);
            socket.setSoTimeout(5000);
            socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8).contains("welcome");
        } catch (IOException e) {
            return false;
        }
    }

    /** Stops, and fails the test if a request failed at any other host, or if there was a moment when none answered. */
    void assertFailedAtMostAt(String... hosts) {
        close();
        System.out.printf("visitor: %d rounds, failures %s%n", rounds, failures);
        assertThat(rounds).isGreaterThan(5);
        assertThat(outages).as("rounds in which no host answered").isZero();
        assertThat(failures.keySet()).as("failed requests: %s", failures).allMatch(List.of(hosts)::contains);
    }

    @Override
    public void close() {
        stopped = true;
        visiting.join();
    }
}
