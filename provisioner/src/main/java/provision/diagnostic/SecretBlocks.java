package provision.diagnostic;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the secrets that stand apart from their name: below it in YAML, or within brackets. */
final class SecretBlocks {
    private static final Pattern LINE =
            Pattern.compile("(?m)^(" + SecretText.LEAD + ")(?=\\S)(?:[\"']?([\\w./-]++)[\"']?:(?:[ \\t]++|$))?(.*)");

    private static final Pattern TOKEN =
            Pattern.compile("[\\[\\]{}]|(?<quoted>\\\\\"[^\"\\n]*?\\\\\"|" + SecretText.QUOTED + ")(?<key> *+[:=])?");

    /** @param lead what stands before the key, or before the value if there is no key */
    private record Line(String lead, String key, SecretText.Span whole, SecretText.Span value, String text) {
        static Line of(String document, MatchResult line) {
            SecretText.Span value = SecretText.Span.unquoted(document, line.start(3), line.end(3));
            return new Line(
                    line.group(1).replaceFirst("^\\d\\S+", ""),
                    Objects.requireNonNullElse(line.group(2), ""),
                    new SecretText.Span(line.end(1), line.end()),
                    value,
                    value.in(document));
        }

        boolean beginsItem() {
            return lead.endsWith("- ");
        }
    }

    private SecretBlocks() {}

    /** The quoted values within the brackets that open here, as JSON and TOML write what is below a secret's name. */
    static List<SecretText.Span> bracketed(String text, int start, String name) {
        List<SecretText.Span> spans = new ArrayList<>();
        if (!text.startsWith("{", start) && !text.startsWith("[", start)) {
            return spans;
        }
        Matcher token = TOKEN.matcher(text).region(start, Math.min(text.length(), start + (1 << 16)));
        String key = "";
        for (int depth = 0; token.find(); ) {
            if (token.group("quoted") == null) {
                depth += "{[".contains(token.group()) ? 1 : -1;
                if (depth == 0) {
                    break;
                }
                continue;
            }
            SecretText.Span word = SecretText.Span.unquoted(text, token.start("quoted"), token.end("quoted"));
            if (token.group("key") != null) {
                key = word.in(text);
            } else if (SecretNames.holds(SecretNames.within(name, key), word.in(text))) {
                spans.add(word);
            }
        }
        return spans;
    }

    static List<SecretText.Span> in(String text) {
        List<Line> lines =
                LINE.matcher(text).results().map(line -> Line.of(text, line)).toList();
        List<SecretText.Span> spans = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            String name = name(lines, i);
            if (name.startsWith("/") || !SecretNames.matches(name)) {
                continue;
            }
            if (!name.equals(line.key()) && SecretNames.holds(name, line.text())) {
                spans.add(line.key().equals("value") ? line.value() : line.whole());
            }
            while (i + 1 < lines.size()
                    && lines.get(i + 1).lead().length() > line.lead().length()) {
                Line inner = lines.get(++i);
                if (!line.text().isEmpty()) {
                    spans.add(inner.whole());
                } else if (SecretNames.holds(SecretNames.within(name, inner.key()), inner.text())) {
                    spans.add(inner.value());
                }
            }
        }
        return spans;
    }

    /** A line's key; for an entry's "value" the "name" beside it; for an argument the flag before it. */
    private static String name(List<Line> lines, int index) {
        Line line = lines.get(index);
        Line before = lines.get(Math.max(0, index - 1));
        Line after = lines.get(Math.min(lines.size() - 1, index + 1));
        if (line.key().equals("value")) {
            Line beside = line.beginsItem() ? after : before;
            return beside.key().equals("name") ? beside.text() : "";
        }
        boolean afterFlag = before.lead().endsWith("- --") && before.text().matches("[\\w-]+");
        return afterFlag && line.beginsItem() ? "--" + before.text() : line.key();
    }
}
