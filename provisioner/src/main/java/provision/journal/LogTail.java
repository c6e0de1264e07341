package provision.journal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import provision.diagnostic.SecretText;

/**
 * The end of a run's log, where a failure is.
 *
 * @param omitted how many bytes come before the text
 */
public record LogTail(String text, long omitted) {
    private static final int BYTES = 512 * 1024;

    /** A missing file is an empty log. */
    static LogTail of(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return new LogTail("", 0);
        }
        long skipped = Math.max(0, Files.size(file) - BYTES);
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(skipped);
            byte[] tail = in.readNBytes(BYTES);
            int start = skipped == 0 ? 0 : secondLine(tail);
            String text = new String(tail, start, tail.length - start, StandardCharsets.UTF_8);
            return new LogTail(SecretText.mask(text), skipped + start);
        }
    }

    private static int secondLine(byte[] text) {
        for (int i = 0; i < text.length - 1; i++) {
            if (text[i] == '\n') {
                return i + 1;
            }
        }
        return 0;
    }
}
