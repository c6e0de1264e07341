package provision.ssh;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The sending side of a channel, which is left alone once a write has failed. sshj keeps the failed packet, already
 * encoded, and the next write or close would encode it again and end in an unchecked exception that hides the cause.
 */
final class Outlet {
    private final OutputStream stream;
    private @Nullable IOException failure;

    Outlet(OutputStream stream) {
        this.stream = stream;
    }

    synchronized void send(byte[] bytes, int offset, int length) throws IOException {
        check();
        try {
            stream.write(bytes, offset, length);
            stream.flush();
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    /** Tells the other side that nothing more comes. */
    synchronized void end() throws IOException {
        check();
        stream.close();
    }

    private void check() throws IOException {
        if (failure != null) {
            throw new IOException("an earlier write failed", failure);
        }
    }
}
