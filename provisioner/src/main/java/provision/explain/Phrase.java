package provision.explain;

import java.util.List;
import java.util.stream.Stream;

/**
 * Words to find in a log. Case, spaces, quotes and backslashes do not count, so one phrase fits a message that is plain,
 * inside JSON, or wrapped in mid-word. It is no regular expression, so that no input makes it slow.
 */
record Phrase(List<String> parts) {
    private static final int LONGEST_GAP = 300;

    /** In the source, {@code *} stands for a gap and {@code {a|b}} for a choice. */
    static List<Phrase> parse(String source) {
        int open = source.indexOf('{');
        if (open < 0) {
            return List.of(new Phrase(List.of(fold(source).split("\\*", -1))));
        }
        int close = source.indexOf('}', open);
        return Stream.of(source.substring(open + 1, close).split("\\|", -1))
                .flatMap(choice -> parse(source.substring(0, open) + choice + source.substring(close + 1)).stream())
                .toList();
    }

    static String fold(String text) {
        char[] kept = new char[text.length()];
        int length = 0;
        for (int i = 0; i < kept.length; i++) {
            char c = text.charAt(i);
            if (c > ' ' && c < 0x7f && c != '"' && c != '\'' && c != '`' && c != '\\') {
                kept[length++] = Character.toLowerCase(c);
            }
        }
        return new String(kept, 0, length);
    }

    /** Where the phrase ends if it begins at this place in folded text; otherwise -1. */
    int end(String folded, int start) {
        if (!folded.startsWith(parts.get(0), start)) {
            return -1;
        }
        int end = start + parts.get(0).length();
        for (String part : parts.subList(1, parts.size())) {
            int gap = folded.substring(end, Math.min(folded.length(), end + LONGEST_GAP + part.length()))
                    .indexOf(part);
            if (gap < 0) {
                return -1;
            }
            end += gap + part.length();
        }
        return end;
    }

    boolean in(String folded) {
        for (int at = folded.indexOf(parts.get(0)); at >= 0; at = folded.indexOf(parts.get(0), at + 1)) {
            if (end(folded, at) >= 0) {
                return true;
            }
        }
        return false;
    }
}
