package provision.inventory;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/**
 * The variables that a shell script sets, as far as reading can tell. Nothing is run and the environment counts as
 * empty, so {@code ${A:-b}} is b.
 */
final class ShellAssignments {
    /** Stands in a value for what only running the script would tell. */
    private static final String UNKNOWN = "\0";

    private static final int MAX_NESTING = 50;
    private static final int MAX_LENGTH = 1 << 20;
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)(\\[[^\\]\\n]*])?(\\+?)=");
    private static final Pattern OPERATOR = Pattern.compile("(\\[[@*]])?(:?[-=]|##?|%%?|)");
    private static final Pattern HERE_DOCUMENT = Pattern.compile("(?s)<<-?\\s*['\"]?(\\w+).*?\\n\\t*\\1(?=\\n|$)");
    private static final Set<String> OPENERS = Set.of("if", "case", "for", "while", "until", "{");
    private static final Set<String> CLOSERS = Set.of("fi", "esac", "done", "}");
    private static final Pattern PRELUDE = Pattern.compile("export|readonly|declare|then|else|elif|do|-\\w+");

    private final String file;
    private final String text;
    private final Map<String, Assigned> variables = new LinkedHashMap<>();
    private final Map<String, Origin> conditional = new LinkedHashMap<>();
    private final List<Origin> includes = new ArrayList<>();
    private int at;
    private int blocks;
    private int nesting;
    private boolean chained;

    record Assigned(String value, Origin origin) {
        boolean known() {
            return !value.contains(UNKNOWN);
        }

        List<String> words() {
            return value.isBlank() ? List.of() : List.of(value.strip().split("\\s+"));
        }
    }

    ShellAssignments(String file, String text) {
        this.file = file;
        this.text = text.replace("\r\n", "\n");
        while (at < this.text.length()) {
            command();
        }
    }

    Map<String, Assigned> variables() {
        return variables;
    }

    /** What is set in a condition, a loop or a function, which may never run. */
    Map<String, Origin> conditional() {
        return conditional;
    }

    /** The lines that read another script. */
    List<Origin> includes() {
        return includes;
    }

    private void command() {
        boolean leading = true;
        while (skip(" \t") && "\n;&|".indexOf(text.charAt(at)) < 0) {
            int start = at;
            Matcher assignment = ahead(ASSIGNMENT);
            Matcher document = ahead(HERE_DOCUMENT);
            if (document.lookingAt()) {
                at = document.end();
            } else if (leading && assignment.lookingAt()) {
                at = assignment.end();
                String value = take("(") ? array() : word(" \t\n;&|");
                boolean whole =
                        assignment.group(2) == null && assignment.group(3).isEmpty();
                assign(assignment.group(1), whole ? value : UNKNOWN, start);
            } else {
                word(" \t\n;&|");
                String word = text.substring(start, at);
                if (word.equals("{") || word.endsWith("(){") || (leading && OPENERS.contains(word))) {
                    blocks++;
                } else if (leading && CLOSERS.contains(word)) {
                    blocks = Math.max(0, blocks - 1);
                } else if (leading && (word.equals("source") || word.equals("."))) {
                    includes.add(origin(start, ""));
                }
                leading &= PRELUDE.matcher(word).matches();
            }
        }
        chained = take("&&") || take("||");
        at += chained ? 0 : 1;
    }

    /** Passes over these characters, joined lines and comments; false at the end of the script. */
    private boolean skip(String blanks) {
        while (at < text.length()) {
            if (text.charAt(at) == '#') {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (blanks.indexOf(text.charAt(at)) >= 0) {
                at++;
            } else if (!take("\\\n")) {
                return true;
            }
        }
        return false;
    }

    private void assign(String name, String value, int start) {
        if (blocks > 0 || chained) {
            conditional.putIfAbsent(name, origin(start, name));
        } else {
            variables.put(name, new Assigned(value, origin(start, name)));
        }
    }

    private String array() {
        int start = at;
        List<String> items = new ArrayList<>();
        while (skip(" \t\n") && text.charAt(at) != ')') {
            items.add(word(" \t\n)"));
        }
        close(")", start);
        return String.join(" ", items);
    }

    /** Reads up to one of these characters. Between double quotes, other quotes are plain text. */
    private String word(String ends) {
        if (++nesting > MAX_NESTING) {
            throw unreadable("quotes and substitutions are nested more than " + MAX_NESTING + " deep", at);
        }
        boolean quoted = ends.equals("\"");
        StringBuilder word = new StringBuilder();
        while (at < text.length() && ends.indexOf(text.charAt(at)) < 0) {
            int start = at;
            char c = text.charAt(at++);
            if (c == '\\' && at < text.length() && (!quoted || "$`\"\\\n".indexOf(text.charAt(at)) >= 0)) {
                word.append(text.charAt(at) == '\n' ? "" : text.charAt(at));
                at++;
            } else if (c == '`' || (c == '\'' && !quoted)) {
                at = Math.max(at, text.indexOf(c, at));
                word.append(c == '`' ? UNKNOWN : text.substring(start + 1, at));
                close(String.valueOf(c), start);
            } else if (c == '"') {
                word.append(word("\""));
                close("\"", start);
            } else if (c == '(' && ends.equals(")")) {
                word(")");
                close(")", start);
            } else {
                word.append(c == '$' ? expansion(start) : c);
            }
            if (word.length() > MAX_LENGTH) {
                throw unreadable("a value grows past " + MAX_LENGTH + " characters", start);
            }
        }
        nesting--;
        return word.toString();
    }

    private String expansion(int start) {
        if (take("(")) {
            word(")");
            close(")", start);
            return UNKNOWN;
        }
        boolean braced = take("{");
        Matcher named = ahead(NAME);
        String name = named.lookingAt() ? named.group() : "";
        at += name.length();
        Assigned set = variables.get(name);
        String value = set == null ? UNKNOWN : set.value();
        if (!braced) {
            return value;
        }
        Matcher operators = ahead(OPERATOR);
        String operator = operators.lookingAt() ? operators.group(2) : "";
        at = operators.end();
        String operand = word("}");
        close("}", start);
        if (operator.endsWith("-") || operator.endsWith("=")) {
            boolean unset = set == null || (operator.startsWith(":") && value.isEmpty());
            if (unset && operator.endsWith("=")) {
                assign(name, operand, start);
            }
            return unset ? operand : value;
        }
        // Of the patterns, only those that take user@host apart are understood.
        if (operator.startsWith("#") && operand.equals("*@")) {
            return value.substring(value.indexOf('@') + 1);
        }
        if (operator.startsWith("%") && operand.equals("@*")) {
            return value.replaceFirst("@.*", "");
        }
        return operator.isEmpty() && operand.isEmpty() ? value : UNKNOWN;
    }

    private Matcher ahead(Pattern pattern) {
        return pattern.matcher(text).region(at, text.length());
    }

    private boolean take(String expected) {
        boolean found = text.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }

    private void close(String end, int start) {
        if (!take(end)) {
            throw unreadable("the closing " + end + " is missing", start);
        }
    }

    private Origin origin(int offset, String name) {
        return new Origin(file, InputFile.lineAt(text, offset), name);
    }

    private Failure unreadable(String seen, int offset) {
        return new Failure(Finding.error("import-unreadable", "the file cannot be read as a shell script")
                .seen(seen)
                .from(origin(offset, ""))
                .fix("correct that line; bash -n checks a script without running it"));
    }
}
