package provision.ssh;

import java.io.IOException;
import net.schmizz.sshj.connection.Connection;
import net.schmizz.sshj.connection.channel.OpenFailException;
import provision.diagnostic.Finding;

/** Opens the sessions of one connection, as many at a time as the server's MaxSessions turns out to allow. */
final class Sessions implements Line<Exec> {
    private static final int OPENSSH_DEFAULT = 10;
    private static final int REFUSALS_WHEN_IDLE = 40;

    private final Connection connection;
    private int allowed = OPENSSH_DEFAULT;
    private int taken;

    private final Wire wire;

    Sessions(Wire wire, Connection connection) {
        this.wire = wire;
        this.connection = connection;
    }

    @Override
    public Exec open() throws IOException, InterruptedException {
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

    @Override
    public Exec openExtra() throws IOException {
        Exec exec = new Exec(connection);
        exec.open();
        return exec;
    }

    @Override
    public void closeExtra(Exec exec) throws IOException {
        exec.close();
    }

    @Override
    public void check() throws IOException {
        wire.check();
    }

    @Override
    public Finding lost(Exception error) {
        return wire.lost(error);
    }

    @Override
    public void end() {
        wire.close();
    }

    @Override
    public boolean close(Exec exec, boolean wait) {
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
