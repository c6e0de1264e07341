package provision.explain;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.IOUtils;
import provision.io.Compression;
import provision.io.SavedText;

/** Turns a log of any size, as people save and paste it, into plain lines of bounded length. */
final class LogText {
    private static final int SAMPLE = 8192;
    private static final int LONGEST = 16_384;
    private static final Pattern BINARY =
            Pattern.compile("\\x7fELF|LPKSHHRH|PK\\x03\\x04|\\x{fffd}PNG|%PDF|.{257}ustar", Pattern.DOTALL);
    /** Colours as they are, and as JSON, syslog and less spell them. */
    private static final Pattern COLOUR =
            Pattern.compile("(?:\\x1b|\\\\u001[bB]|\\\\x1[bB]|#033|\\^\\[|ESC|\\x{241b})\\[[0-9;?]{0,30}[A-Za-z]");
    /** Ansible and JSON logs put whole outputs on one line. */
    private static final Pattern ESCAPED_BREAK = Pattern.compile("\\\\{1,4}[rn]");

    private LogText() {}

    /** Hands over each line that is not blank with its number; false, with nothing handed over, if this is not text. */
    static boolean read(InputStream source, ObjLongConsumer<String> lines) throws IOException {
        Reader text = new BufferedReader(SavedText.lenient(Compression.open(source, CompressorStreamFactory.GZIP)));
        char[] head = new char[SAMPLE];
        text.mark(SAMPLE + 1);
        String sample = new String(head, 0, IOUtils.read(text, head));
        text.reset();
        // NUL is not counted: rotation and power cuts leave runs of it in real logs.
        long controls = sample.chars()
                .filter(c -> (c > 0 && c < 7) || (c > 13 && c < 32 && c != 27))
                .count();
        if (controls > 2 + sample.length() / 50 || BINARY.matcher(sample).lookingAt()) {
            return false;
        }
        split(text, lines);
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
}
