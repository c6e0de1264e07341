package provision.plan;

import java.io.IOException;
import java.io.InputStream;
import provision.ssh.Shell;

/**
 * A change's input that is large enough to show its progress.
 *
 * @param size it may turn out longer, if it is stored compressed
 */
public record Payload(long size, Shell.Input bytes) implements Shell.Input {
    @Override
    public InputStream open() throws IOException {
        return bytes.open();
    }
}
