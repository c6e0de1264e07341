package provision.ssh;

import java.io.IOException;
import net.schmizz.sshj.connection.Connection;
import net.schmizz.sshj.connection.channel.OpenFailException;

/** Opens the sessions of one connection, as many at a time as the server's MaxSessions turns out to allow. */
final class Sessions {
    private static final int OPENSSH_DEFAULT = 10;
    private static final int REFUSALS_WHEN_IDLE = 40;

    private final Connection connection;
    private int allowed = OPENSSH_DEFAULT;
    private int taken;

    Sessions(Connection connection) {
        this.connection = connection;
    }

    Exec open() throws IOException, InterruptedException {
        int refusals = 0;
        while (true) {
            take();
            boolean opened = false;
            try {
                Exec exec = new Exec(connection);
                exec.open();
                opened = true;
                return exec;
            } catch (OpenFailException e) {
                if (lowerLimit() && ++refusals > REFUSALS_WHEN_IDLE) {
                    throw e;
                }
            } finally {
                if (!opened) {
                    release();
                }
            }
            // sshd frees a session a moment after it has closed it.
            Thread.sleep(2L * refusals);
        }
    }

    /** A session beyond the count, for a caller that holds one and so must not wait for another. */
    Exec openExtra() throws IOException {
        Exec exec = new Exec(connection);
        exec.open();
        return exec;
    }

    /**
     * Returns whether the session closed in good order.
     *
     * @param wait whether to spend a round trip on sshd's confirmation, which a command that has ended does not need
     */
    boolean close(Exec exec, boolean wait) {
        try {
            exec.stdin().end();
            if (wait || isTight()) {
                exec.close();
            } else {
                exec.leave();
            }
            return true;
        } catch (IOException e) {
            return false;
        } finally {
            release();
        }
    }

    /** Whether a session that lingers could have the next one refused. */
    private synchronized boolean isTight() {
        return allowed < OPENSSH_DEFAULT || taken > OPENSSH_DEFAULT / 2;
    }

    private synchronized void take() throws InterruptedException {
        while (taken >= allowed) {
            wait();
        }
        taken++;
    }

    /** Returns whether the refused session was the only one. */
    private synchronized boolean lowerLimit() {
        allowed = Math.max(1, Math.min(allowed, taken - 1));
        return taken == 1;
    }

    private synchronized void release() {
        taken--;
        notifyAll();
    }
}
