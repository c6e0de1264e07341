package provision.report;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Builds markup. Every text and attribute value is made printable and escaped, and there is no way around that, so
 * text from a host cannot become an element. Names of tags and attributes must be literals.
 */
final class Html {
    private final StringBuilder markup = new StringBuilder();
    private final Deque<String> open = new ArrayDeque<>();

    /** @param attributes names and values in turn */
    Html open(String tag, String... attributes) {
        markup.append('<').append(tag);
        for (int i = 0; i < attributes.length; i += 2) {
            markup.append(' ').append(attributes[i]).append("=\"");
            text(attributes[i + 1]);
            markup.append('"');
        }
        markup.append('>');
        open.push(tag);
        return this;
    }

    /** A section that starts folded, unless {@code unfolded}. */
    Html details(String summary, String style, boolean unfolded) {
        Html opened = unfolded ? open("details", "class", style, "open", "") : open("details", "class", style);
        return opened.element("summary", summary);
    }

    Html close() {
        markup.append("</").append(open.pop()).append('>');
        return this;
    }

    Html element(String tag, String text, String... attributes) {
        return open(tag, attributes).text(text).close();
    }

    Html text(String text) {
        String printable = Printable.of(text);
        for (int i = 0; i < printable.length(); i++) {
            char character = printable.charAt(i);
            switch (character) {
                case '&' -> markup.append("&amp;");
                case '<' -> markup.append("&lt;");
                case '>' -> markup.append("&gt;");
                case '"' -> markup.append("&quot;");
                case '\'' -> markup.append("&#39;");
                default -> markup.append(character);
            }
        }
        return this;
    }

    String markup() {
        if (!open.isEmpty()) {
            throw new IllegalStateException("never closed: " + open);
        }
        return markup.toString();
    }
}
