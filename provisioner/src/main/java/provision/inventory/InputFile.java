package provision.inventory;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.io.SavedText;

/** Reads a file that a person saved: UTF-8, or UTF-16 with a byte order mark. */
final class InputFile {
    static final int MAX_BYTES = 16 << 20;

    private InputFile() {}

    static String read(Path file) {
        byte[] bytes = bytes(file);
        try {
            return SavedText.strict(bytes);
        } catch (CharacterCodingException e) {
            String lossy = new String(bytes, StandardCharsets.UTF_8);
            int line = lineAt(lossy, lossy.indexOf('\uFFFD'));
            throw new Failure(Finding.error("file-encoding", "the file is neither UTF-8 nor UTF-16 text")
                    .seen("this line has a byte that is no valid character, such as an accent saved as Windows-1252")
                    .from(new Origin(file.toString(), line, ""))
                    .fix("save the file as UTF-8"));
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static int lineAt(String text, int offset) {
        return 1
                + (int) text.chars()
                        .limit(Math.max(0, offset))
                        .filter(c -> c == '\n')
                        .count();
    }

    static Failure unreadable(Path file, IOException cause) {
        Origin origin = new Origin(file.toString(), 0, "");
        if (cause instanceof NoSuchFileException) {
            return new Failure(Finding.error("file-unreadable", file + " does not exist")
                    .seen("looked for " + file.toAbsolutePath().normalize())
                    .from(origin)
                    .fix("correct the path; a relative one starts at the current folder"));
        }
        return new Failure(Finding.error("file-unreadable", file + " cannot be read")
                .seen(cause instanceof AccessDeniedException ? "permission denied" : "" + cause.getMessage())
                .from(origin)
                .fix("name a file that your user may read"));
    }

    private static byte[] bytes(Path file) {
        try (InputStream stream = Files.newInputStream(file)) {
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new Failure(Finding.error("file-too-large", file + " is too large to be a settings file")
                        .seen("more than " + (MAX_BYTES >> 20) + " MiB")
                        .from(new Origin(file.toString(), 0, ""))
                        .fix("check that this is the file you meant"));
            }
            return bytes;
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }
}
