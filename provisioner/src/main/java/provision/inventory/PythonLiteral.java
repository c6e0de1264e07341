package provision.inventory;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** An INI value as Ansible reads it: what Python's {@code ast.literal_eval} makes of it, or else its text. */
final class PythonLiteral {
    private static final String DIGITS = "\\d++(?:_\\d++)*+";
    private static final String EXPONENT = "[eE][-+]?" + DIGITS;
    private static final Pattern FLOAT = Pattern.compile("[-+]?(?:(?:" + DIGITS + "\\.(?:" + DIGITS + ")?|\\." + DIGITS
            + ")(?:" + EXPONENT + ")?|" + DIGITS + EXPONENT + ")");
    private static final Pattern INTEGER = Pattern.compile(
            "[-+]?(?:0[xX](?:_?\\p{XDigit})++|0[oO](?:_?[0-7])++|0[bB](?:_?[01])++|[1-9](?:_?\\d)*+|0(?:_?0)*+)");
    private static final Pattern KEYWORD = Pattern.compile("True|False|None");
    private static final Pattern OPENING_QUOTE = Pattern.compile("(?i)(u|br?|rb?)?('''|\"\"\"|'|\")");
    private static final Pattern CODE_ESCAPE =
            Pattern.compile("[0-7]{1,3}|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}");

    private final String text;
    private final Origin origin;
    private int at;
    private int depth;

    private PythonLiteral(String text, Origin origin) {
        this.text = text;
        this.origin = origin;
    }

    /** A number keeps its text, so that {@code 1.30} stays a version. */
    static Value read(String text, Origin origin) {
        Value literal = new PythonLiteral(text, origin).sequence("");
        return literal == null ? new Value.Scalar(text, Value.Type.STRING, origin) : literal;
    }

    /** Items up to the closer, where "" is the end of the text. One item without a comma is just that item. */
    private @Nullable Value sequence(String closer) {
        List<Value> items = new ArrayList<>();
        boolean comma = false;
        while (!closes(closer)) {
            Value item = items.isEmpty() || comma ? value() : null;
            if (item == null) {
                return null;
            }
            items.add(item);
            comma = take(",");
        }
        if (items.isEmpty() && closer.isEmpty()) {
            return null;
        }
        boolean single = items.size() == 1 && !comma && !closer.equals("]");
        return single ? items.get(0) : new Value.Sequence(List.copyOf(items), origin);
    }

    private @Nullable Value dictionary() {
        Map<String, Value> entries = new LinkedHashMap<>();
        boolean comma = true;
        while (!take("}")) {
            if (!comma || !(value() instanceof Value.Scalar key) || !take(":")) {
                return null;
            }
            Value entry = value();
            if (entry == null) {
                return null;
            }
            entries.put(key.text(), entry);
            comma = take(",");
        }
        return new Value.Mapping(Collections.unmodifiableMap(entries), Map.of(), origin);
    }

    private @Nullable Value value() {
        if (++depth > YamlTree.MAX_DEPTH) {
            throw new Failure(
                    Finding.error("file-too-large", "a value is nested more than " + YamlTree.MAX_DEPTH + " deep")
                            .from(origin)
                            .fix("check its brackets, or quote it if it is text"));
        }
        Value value;
        if (take("[")) {
            value = sequence("]");
        } else if (take("(")) {
            value = sequence(")");
        } else {
            value = take("{") ? dictionary() : scalar();
        }
        depth--;
        return value;
    }

    private @Nullable Value scalar() {
        Matcher word = match(KEYWORD);
        if (word != null) {
            Value.Type type = word.group().equals("None") ? Value.Type.NULL : Value.Type.BOOLEAN;
            return new Value.Scalar(word.group(), type, origin);
        }
        Matcher fraction = match(FLOAT);
        Matcher number = fraction == null ? match(INTEGER) : fraction;
        if (number != null) {
            return new Value.Scalar(number.group(), fraction == null ? Value.Type.INTEGER : Value.Type.FLOAT, origin);
        }
        int start = at;
        StringBuilder joined = new StringBuilder();
        for (Matcher quote = match(OPENING_QUOTE); quote != null; quote = match(OPENING_QUOTE)) {
            if (!string(quote.group(2), quote.group().toLowerCase(Locale.ROOT).contains("r"), joined)) {
                return null;
            }
            skipSpace();
        }
        return at == start ? null : new Value.Scalar(joined.toString(), Value.Type.STRING, origin);
    }

    private boolean string(String quote, boolean raw, StringBuilder into) {
        while (!text.startsWith(quote, at)) {
            if (at + 1 >= text.length()) {
                return false;
            }
            char c = text.charAt(at++);
            if (c != '\\') {
                into.append(c);
            } else if (raw) {
                into.append(c).append(text.charAt(at++));
            } else if (!escape(into)) {
                return false;
            }
        }
        at += quote.length();
        return true;
    }

    private boolean escape(StringBuilder into) {
        Matcher code = match(CODE_ESCAPE);
        if (code != null) {
            String digits = code.group();
            into.appendCodePoint(
                    Character.isDigit(digits.charAt(0))
                            ? Integer.parseInt(digits, 8)
                            : Integer.parseInt(digits.substring(1), 16));
            return true;
        }
        char c = text.charAt(at++);
        int known = "\\'\"abfnrtv".indexOf(c);
        into.append(known < 0 ? "\\" + c : String.valueOf("\\'\"\007\b\f\n\r\t\013".charAt(known)));
        return "xuUN".indexOf(c) < 0;
    }

    private boolean closes(String closer) {
        skipSpace();
        return closer.isEmpty() ? at == text.length() || text.charAt(at) == '#' : take(closer);
    }

    private boolean take(String token) {
        skipSpace();
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private @Nullable Matcher match(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    private void skipSpace() {
        while (at < text.length() && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
            at++;
        }
    }
}
