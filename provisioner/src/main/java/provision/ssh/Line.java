package provision.ssh;

import java.io.IOException;
import provision.diagnostic.Finding;

/** The way on which a host's commands are started. */
interface Line<C extends Channel> {
    C open() throws IOException, InterruptedException;

    /** For a caller that holds a channel, and so must not wait for another. */
    C openExtra() throws IOException;

    /**
     * Returns whether the channel closed in good order.
     *
     * @param wait whether to spend a round trip on the confirmation, which a command that has ended does not need
     */
    boolean close(C channel, boolean wait);

    void closeExtra(C channel) throws IOException;

    /** Throws if the way is gone. */
    void check() throws IOException;

    Finding lost(Exception error);

    void end();
}
