package provision.inventory;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites what Ansible accepts and Jinjava would misread, keeping every line where it is. */
final class JinjaSource {
    private static final Pattern START =
            Pattern.compile("(?s)(\\{%-?\\s*raw\\s*-?%}.*?\\{%-?\\s*endraw\\s*-?%}|\\{#.*?#})|\\{\\{|\\{%");
    private static final Pattern OTHER_FILE = Pattern.compile("\\{%[-+]?\\s*(include|import|from|extends)\\b");
    private static final Pattern COLLECTION =
            Pattern.compile("(\\|\\s*|\\bis\\s+(?:not\\s+)?)ansible\\.(?:builtin|utils|netcommon)\\.");
    private static final Pattern LOOKUP = Pattern.compile("(?<![\\w.])lookup\\s*\\(");

    private JinjaSource() {}

    /** @param variable whether it is the value of a variable, and not a file */
    static String of(Template template, boolean variable) {
        String source = template.source();
        StringBuilder result = new StringBuilder();
        Matcher start = START.matcher(source);
        int at = 0;
        while (start.find(at)) {
            result.append(source, at, start.start());
            if (start.group(1) != null) {
                result.append(start.group());
                at = start.end();
                continue;
            }
            StringBuilder code = new StringBuilder();
            // In a variable, Ansible takes a backslash literally: YAML has had its turn at escapes already.
            at = copyTag(source, start.start(), variable && start.group().equals("{{"), code);
            if (at < 0 || OTHER_FILE.matcher(code).lookingAt()) {
                throw template.failure(
                        at < 0 ? start.group() + " is never closed" : "other templates cannot be included",
                        InputFile.lineAt(source, start.start()));
            }
            result.append(
                    LOOKUP.matcher(COLLECTION.matcher(code).replaceAll("$1")).replaceAll(JinjaRun.SELF + ".lookup("));
        }
        return result.append(source, at, source.length()).toString();
    }

    /** Returns where the tag ends, or -1. Jinjava would take the end of a nested map for the end of the tag. */
    private static int copyTag(String source, int start, boolean literalBackslash, StringBuilder code) {
        String end = source.startsWith("{{", start) ? "}}" : "%}";
        code.append(source, start, start + 2);
        int depth = 0;
        char quote = 0;
        boolean escaped = false;
        for (int i = start + 2; i < source.length(); i++) {
            char c = source.charAt(i);
            if (quote == 0 && depth == 0 && source.startsWith(end, i)) {
                code.append(end);
                return i + 2;
            }
            code.append(c);
            if (quote != 0) {
                quote = c == quote && !escaped ? 0 : quote;
                escaped = c == '\\' && !escaped && !literalBackslash;
                code.append(c == '\\' && literalBackslash ? "\\" : "");
            } else if (c == '\'' || c == '"') {
                quote = c;
            } else if (c == '{' || c == '}') {
                depth += c == '{' ? 1 : -1;
                code.append(' ');
            }
        }
        return -1;
    }
}
