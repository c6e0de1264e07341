package provision.ssh;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import net.schmizz.sshj.SSHClient;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;

/**
 * What lies under one host's connection and those of its jump hosts. sshj waits for ever on a frozen server, even in
 * close(), so every wait is ended from here, by closing the carrier.
 */
final class Wire implements AutoCloseable {
    /** Larger than a keep-alive, which a frozen host's kernel still takes. */
    private static final int PAYLOAD_BYTES = 1024;

    private final Carrier carrier;
    private final ScheduledExecutorService timer;
    private final List<SSHClient> clients = new CopyOnWriteArrayList<>();
    private final List<Future<?>> timers = new CopyOnWriteArrayList<>();
    /** Counted in ticks, not by the clock, so that a suspended controller does not blame the host. */
    private final AtomicInteger silentSeconds = new AtomicInteger();

    private final AtomicReference<@Nullable String> cutBecause = new AtomicReference<>();

    Wire(Carrier carrier, ScheduledExecutorService timer) {
        this.carrier = carrier;
        this.timer = timer;
    }

    /** Exchanges keys over the carrier, or over a channel of the previous jump host. */
    void handshake(SSHClient client, Carrier way, Greeting greeting, int seconds) throws IOException {
        clients.add(0, client);
        InputStream in = way.input();
        Future<?> deadline = timer.schedule(
                () -> {
                    if (!greeting.identified()) {
                        greeting.expire();
                        cut("no greeting within " + seconds + " s");
                    }
                },
                seconds,
                TimeUnit.SECONDS);
        try {
            client.connectVia(new BufferedInputStream(new Incoming(in, greeting), 64 * 1024), new Outgoing(way));
        } finally {
            deadline.cancel(false);
        }
    }

    /** From now on, cuts the connection once nothing has moved for this long. */
    void watch(int seconds) {
        silentSeconds.set(0);
        timers.add(timer.scheduleWithFixedDelay(
                () -> {
                    if (silentSeconds.incrementAndGet() > seconds) {
                        cut("the host sent nothing for " + seconds + " s, not even an answer to a keep-alive");
                    }
                },
                1,
                1,
                TimeUnit.SECONDS));
    }

    boolean isClosed() {
        return carrier.isClosed();
    }

    void check() throws IOException {
        if (carrier.isClosed() || !clients.get(0).getTransport().isRunning()) {
            throw new IOException("the connection was closed by the host or on the way to it");
        }
    }

    Finding lost(Exception error) {
        return Finding.error("ssh-connection-lost", "the SSH connection was lost")
                .seen(Objects.requireNonNullElse(cutBecause.get(), Causes.of(error)))
                .fix("see whether the host has rebooted, frozen or run out of memory, or the network is down;"
                        + " then run again");
    }

    private void cut(String reason) {
        cutBecause.compareAndSet(null, reason);
        timers.forEach(task -> task.cancel(false));
        clients.forEach(client -> client.getConnection().getKeepAlive().interrupt());
        try {
            carrier.close();
        } catch (IOException e) {
            cutBecause.set(reason + "; " + Causes.of(e));
        }
    }

    /** Says goodbye, which keeps sshd's log clean, but does not wait long for a host that will not hear it. */
    @Override
    public void close() {
        if (!carrier.isClosed()) {
            timers.add(timer.schedule(() -> cut("the connection was closed"), 1, TimeUnit.SECONDS));
            clients.forEach(client -> client.getTransport().disconnect());
            cut("the connection was closed");
        }
    }

    private final class Incoming extends FilterInputStream {
        private final Greeting greeting;

        Incoming(InputStream in, Greeting greeting) {
            super(in);
            this.greeting = greeting;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            if (count > 0) {
                silentSeconds.set(0);
                greeting.add(bytes, offset, count);
            }
            return count;
        }
    }

    private final class Outgoing extends OutputStream {
        private final Carrier way;

        Outgoing(Carrier way) {
            this.way = way;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            way.write(bytes, offset, length);
            if (length > PAYLOAD_BYTES) {
                silentSeconds.set(0);
            }
        }
    }
}
