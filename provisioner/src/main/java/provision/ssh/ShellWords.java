package provision.ssh;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The one place that quotes for a POSIX shell, and that reads its quoting. */
public final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@%+:,./-][A-Za-z0-9_@%+=:,./-]*");

    private ShellWords() {}

    public static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public static String join(List<String> words) {
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
    }

    /**
     * How far a text could be split.
     *
     * @param words those that come before {@code rest}, the last perhaps cut short by it
     * @param rest empty, or the text from a quote that is never closed or from a character at which to stop
     * @param inWord whether {@code rest} begins within a word
     */
    public record Split(List<String> words, String rest, boolean inWord) {}

    /** Empty if a quote is never closed. */
    public static Optional<List<String>> split(String text) {
        return Optional.of(split(text, c -> false))
                .filter(split -> split.rest().isEmpty())
                .map(Split::words);
    }

    /**
     * Splits as Python's {@code shlex} does for Ansible: by a shell's quoting rules, with no expansion.
     *
     * @param stop is asked about each character that is neither quoted nor escaped, a backslash at the very end too
     */
    public static Split split(String text, IntPredicate stop) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        int at = 0;
        for (; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '"' || c == '\'') {
                int end = unquote(text, at, word);
                if (end < 0) {
                    break;
                }
                at = end;
            } else if (c == '\\' && at + 1 < text.length()) {
                word.append(text.charAt(++at));
            } else if (stop.test(c)) {
                break;
            } else if (!Character.isWhitespace(c)) {
                word.append(c);
            } else if (inWord) {
                words.add(word.toString());
                word.setLength(0);
            }
            inWord = !Character.isWhitespace(c);
        }
        if (inWord) {
            words.add(word.toString());
        }
        return new Split(List.copyOf(words), text.substring(at), inWord);
    }

    /** Appends what the quote at this position holds, and returns the position of its partner or -1. */
    private static int unquote(String text, int start, StringBuilder word) {
        char quote = text.charAt(start);
        for (int at = start + 1; at < text.length(); at++) {
            if (text.charAt(at) == quote) {
                return at;
            }
            boolean escape = quote == '"' && (text.startsWith("\\\"", at) || text.startsWith("\\\\", at));
            word.append(text.charAt(escape ? ++at : at));
        }
        return -1;
    }
}
