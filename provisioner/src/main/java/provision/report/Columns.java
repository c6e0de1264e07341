package provision.report;

/** Measures and cuts text by the columns that it takes on a terminal. */
final class Columns {
    private static final String CUT = "~";

    private Columns() {}

    /** Printable, on one line, and without tabs, whose width depends on where they stand. */
    static String flat(String text) {
        return Printable.line(text).replace('\t', ' ');
    }

    static int width(String text) {
        int width = 0;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            width += width(text.codePointAt(at));
        }
        return width;
    }

    static String pad(String text, int width) {
        return text + " ".repeat(Math.max(0, width - width(text)));
    }

    static String cut(String text, int width) {
        if (width(text) <= width) {
            return text;
        }
        return width < 1 ? "" : head(text, width - 1) + CUT;
    }

    /** Names tend to differ at one end or the other. */
    static String cutMiddle(String text, int width) {
        if (width(text) <= width || width < 3) {
            return cut(text, width);
        }
        String start = head(text, (width - 1) / 2);
        String end = head(new StringBuilder(text).reverse().toString(), width - 1 - width(start));
        return start + CUT + new StringBuilder(end).reverse();
    }

    static String head(String text, int width) {
        int used = 0;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            used += width(text.codePointAt(at));
            if (used > width) {
                return text.substring(0, at);
            }
        }
        return text;
    }

    /** Errs towards two for symbols, on which terminals disagree. */
    private static int width(int character) {
        if (character < 0x300) {
            return 1;
        }
        if (Character.getType(character) == Character.NON_SPACING_MARK) {
            return 0;
        }
        boolean wide = character >= 0x2e80
                || (character >= 0x1100 && character <= 0x115f)
                || (character >= 0x2300 && Character.getType(character) == Character.OTHER_SYMBOL);
        return wide ? 2 : 1;
    }
}
