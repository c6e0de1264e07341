package provision.ssh;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** What a server sent before the key exchange: the evidence when it turns out not to speak SSH. */
final class Greeting {
    private static final int LONGEST = 32 * 1024;

    private final StringBuilder text = new StringBuilder("\n");
    private volatile boolean identified;
    private volatile boolean expired;

    void add(byte[] bytes, int offset, int length) throws IOException {
        if (identified) {
            return;
        }
        text.append(new String(bytes, offset, length, StandardCharsets.ISO_8859_1));
        int at = Math.max(text.indexOf("\nSSH-2.0-"), text.indexOf("\nSSH-1.99-"));
        identified = at >= 0 && text.indexOf("\n", at + 1) > 0;
        if (!identified && text.length() > LONGEST) {
            throw new IOException("no SSH version line");
        }
    }

    boolean identified() {
        return identified;
    }

    void expire() {
        expired = true;
    }

    boolean expired() {
        return expired;
    }

    String firstLine() {
        String line = text.toString().strip().lines().findFirst().orElse("");
        return line.substring(0, Math.min(80, line.length())).replaceAll("[^ -~]", "?");
    }
}
