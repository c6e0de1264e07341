package provision.report;

import java.util.Locale;
import java.util.regex.Pattern;

/** Keeps text from hosts and files from steering the terminal. */
public final class Printable {
    private static final Pattern COLOUR = Pattern.compile("\\x1b\\[[0-9;]*m");
    private static final Pattern CONTROL =
            Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}&&[^\\t\\n]]");

    private Printable() {}

    /** Drops colour codes, and spells out every other control character but tab and newline. */
    public static String of(String text) {
        String plain = COLOUR.matcher(text.replace("\r\n", "\n")).replaceAll("");
        return CONTROL.matcher(plain)
                .replaceAll(match -> String.format(
                        Locale.ROOT, "<U+%04X>", (int) match.group().charAt(0)));
    }

    /** For text that must stay on its line, so that it cannot pose as another. */
    static String line(String text) {
        return of(text).strip().replace('\n', ' ');
    }
}
