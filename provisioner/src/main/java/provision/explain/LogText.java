package provision.explain;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Turns a log of any size, as people save and paste it, into plain lines of bounded length. */
final class LogText {
    private static final int SAMPLE = 8192;
    private static final int LONGEST = 16_384;
    private static final Pattern BINARY =
            Pattern.compile("\\x7fELF|LPKSHHRH|PK\\x03\\x04|\\x89PNG|%PDF|.{257}ustar", Pattern.DOTALL);
    /** Colours as they are, and as JSON, syslog and less spell them. */
    private static final Pattern COLOUR =
            Pattern.compile("(?:\\x1b|\\\\u001[bB]|\\\\x1[bB]|#033|\\^\\[|ESC|\\x{241b})\\[[0-9;?]{0,30}[A-Za-z]");
    /** Ansible and JSON logs put whole outputs on one line. */
    private static final Pattern ESCAPED_BREAK = Pattern.compile("\\\\{1,4}[rn]");

    private LogText() {}

    /** Hands over each line that is not blank with its number; false, with nothing handed over, if this is not text. */
    static boolean read(InputStream source, ObjLongConsumer<String> lines) throws IOException {
        InputStream in = new BufferedInputStream(source);
        byte[] head = peek(in);
        if (head.length > 2 && head[0] == 0x1f && head[1] == (byte) 0x8b) {
            in = new BufferedInputStream(new GZIPInputStream(in));
            head = peek(in);
        }
        Charset charset = charset(head);
        String sample = new String(head, charset);
        // NUL is not counted: rotation and power cuts leave runs of it in real logs.
        long controls = sample.chars()
                .filter(c -> (c > 0 && c < 7) || (c > 13 && c < 32 && c != 27))
                .count();
        if (controls > 2 + sample.length() / 50
                || BINARY.matcher(new String(head, StandardCharsets.ISO_8859_1)).lookingAt()) {
            return false;
        }
        split(new InputStreamReader(in, charset), lines);
        return true;
    }

    private static void split(Reader reader, ObjLongConsumer<String> lines) throws IOException {
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[SAMPLE];
        long number = 1;
        for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
            for (int i = 0; i < count; i++) {
                char c = buffer[i];
                if (c == '\n' || c == '\r' || line.length() == LONGEST) {
                    hand(line.toString(), number, lines);
                    line.setLength(0);
                }
                if (c == '\n') {
                    number++;
                } else if (c != '\r' && c != 0 && c != 0xfeff) {
                    line.append(c);
                }
            }
        }
        hand(line.toString(), number, lines);
    }

    private static void hand(String line, long number, ObjLongConsumer<String> lines) {
        String plain = line.indexOf('[') < 0 ? line : COLOUR.matcher(line).replaceAll("");
        for (String piece : plain.indexOf('\\') < 0 ? new String[] {plain} : ESCAPED_BREAK.split(plain, -1)) {
            if (!piece.isBlank()) {
                lines.accept(piece.strip(), number);
            }
        }
    }

    private static byte[] peek(InputStream in) throws IOException {
        in.mark(SAMPLE);
        byte[] head = in.readNBytes(SAMPLE);
        in.reset();
        return head;
    }

    /** PowerShell's redirection writes UTF-16, in which every other byte of a log is zero. */
    private static Charset charset(byte[] head) {
        int[] zeros = new int[2];
        for (int i = 0; i < head.length; i++) {
            zeros[i % 2] += head[i] == 0 ? 1 : 0;
        }
        if (Math.abs(zeros[0] - zeros[1]) <= head.length / 4) {
            return StandardCharsets.UTF_8;
        }
        return zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
    }
}
