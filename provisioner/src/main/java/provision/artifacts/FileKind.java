package provision.artifacts;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file that should be a Linux program turns out to be, by its first bytes. */
public enum FileKind {
    EMPTY("an empty file", ""),
    CUT_SHORT("a program that is cut short or damaged", "\\x7fELF.*"),
    SCRIPT("a script", "#!.*"),
    MACOS("a program for macOS", "(\\xcf\\xfa\\xed\\xfe|\\xca\\xfe\\xba\\xbe).*"),
    WINDOWS("a program for Windows", "MZ.*"),
    ARCHIVE(
            "an archive that has not been unpacked",
            "(\\x1f\\x8b|PK\\x03|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|!<arch>|.{257}ustar).*"),
    LFS_POINTER("a Git LFS pointer", "version https://git-lfs.*"),
    TEXT("text, such as the error page of a failed download", "[^\\x00]+"),
    OTHER("of an unknown format", ".*");

    private final String description;
    private final Pattern start;

    FileKind(String description, String start) {
        this.description = description;
        this.start = Pattern.compile(start, Pattern.DOTALL);
    }

    static FileKind of(byte[] head) {
        String text = new String(head, StandardCharsets.ISO_8859_1);
        return Stream.of(values())
                .filter(kind -> kind.start.matcher(text).matches())
                .findFirst()
                .orElse(OTHER);
    }

    /** Completes "the file is". */
    public String description() {
        return description;
    }
}
