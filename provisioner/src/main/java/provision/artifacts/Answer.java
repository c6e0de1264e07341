package provision.artifacts;

import java.util.regex.Pattern;

/** A program's exit status, and its stdout and stderr together. */
public record Answer(int status, String text) {
    private static final Pattern LOADER_REFUSED =
            Pattern.compile("error while loading shared libraries|symbol lookup error|version `[^']+' not found"
                    + "|Error (loading shared library|relocating)|This program can only be run on");

    /** Whether the program never got to answer: the loader turned it down, or a signal ended it. */
    public boolean refused() {
        return (status > 128 && status <= 128 + 64)
                || (status != 0 && LOADER_REFUSED.matcher(text).find());
    }
}
