package provision.ssh;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** Runs POSIX shell scripts as root on one host. Safe to call from several threads. */
public interface Shell extends AutoCloseable {
    /**
     * Runs a script under {@code sh} with umask 022, {@code LC_ALL=C}, a full PATH and no proxy variables. Neither the
     * script nor its input appears in any argv. The script reads exactly the given input on its stdin.
     *
     * @param limit how long the script may go on once its input is sent; past it, it is killed and the status is 124
     * @throws provision.diagnostic.Failure if the connection is lost or frozen
     */
    Output run(String script, Input input, Duration limit);

    default Output run(String script, Duration limit) {
        return run(script, InputStream::nullInputStream, limit);
    }

    /** Like {@link #run}, for a script that keeps its own time limits. The host then needs no clock for it. */
    default Output runBounded(String script, Duration limit) {
        return run(script, limit);
    }

    /** Like {@link #run}, for output of any size and kind: stdout goes to the sink as it comes, and is not kept. */
    Output download(String script, Sink sink, Duration limit);

    @Override
    void close();

    /** Takes a script's output piece by piece. A failure that it throws ends the script. */
    @FunctionalInterface
    interface Sink {
        void accept(byte[] bytes);
    }

    /** Bytes that are streamed to a script. */
    @FunctionalInterface
    interface Input {
        InputStream open() throws IOException;
    }
}
