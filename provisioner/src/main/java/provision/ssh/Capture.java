package provision.ssh;

import java.nio.charset.StandardCharsets;

/** One output stream of a command, split at the marks that ssh-run.sh prints around the script's own output. */
final class Capture {
    private static final int PID_DIGITS = 10;
    private static final int STATUS_DIGITS = 3;
    private static final int TAIL = 256;

    private final String begin;
    private final String end;
    private final int capacity;
    /** One char for each byte, since a packet may end in the middle of a character. */
    private final StringBuilder bytes = new StringBuilder();

    private long pid = -1;
    private int status = -1;
    private boolean cut;

    Capture(String mark, int capacity) {
        this.begin = mark + "-begin";
        this.end = mark + "-end";
        this.capacity = capacity;
    }

    void add(byte[] chunk, int length) {
        if (ended()) {
            return;
        }
        int from = Math.max(0, bytes.length() - TAIL);
        bytes.append(new String(chunk, 0, length, StandardCharsets.ISO_8859_1));
        if (!begun()) {
            int at = bytes.indexOf(begin, from);
            int after = at + begin.length() + PID_DIGITS;
            if (at >= 0 && after <= bytes.length()) {
                pid = Long.parseLong(bytes.substring(after - PID_DIGITS, after));
                bytes.delete(0, after);
                from = 0;
            }
        }
        if (begun()) {
            int at = bytes.indexOf(end, from);
            int after = at + end.length() + STATUS_DIGITS;
            if (at >= 0 && after <= bytes.length()) {
                status = Integer.parseInt(bytes.substring(after - STATUS_DIGITS, after));
                bytes.setLength(at);
            }
        }
        int kept = ended() ? 0 : TAIL;
        if (bytes.length() > capacity + kept) {
            bytes.delete(capacity, bytes.length() - kept);
            cut = true;
        }
    }

    /** Hands over and forgets the script's output so far, less what may yet turn out to be the closing mark. */
    void passTo(Shell.Sink sink) {
        int certain = ended() ? bytes.length() : bytes.length() - TAIL;
        if (begun() && certain > 0) {
            byte[] piece = bytes.substring(0, certain).getBytes(StandardCharsets.ISO_8859_1);
            bytes.delete(0, certain);
            sink.accept(piece);
        }
    }

    boolean begun() {
        return pid >= 0;
    }

    boolean ended() {
        return status >= 0;
    }

    boolean cut() {
        return cut;
    }

    /** The script's process group. */
    long pid() {
        return pid;
    }

    int status() {
        return status;
    }

    /** How often a word has been printed ahead of the script. */
    int countBefore(String word) {
        int count = 0;
        for (int at = begun() ? -1 : bytes.indexOf(word); at >= 0; at = bytes.indexOf(word, at + 1)) {
            count++;
        }
        return count;
    }

    /** The script's output; until it has begun, what the login shell and sudo printed. */
    String text() {
        return new String(bytes.toString().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }
}
