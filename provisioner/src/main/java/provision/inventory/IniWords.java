package provision.inventory;

import java.util.ArrayList;
import java.util.List;
import provision.diagnostic.Origin;

/** Splits a host's line as Python's {@code shlex} does, which is how Ansible reads it. */
final class IniWords {
    private IniWords() {}

    static List<String> split(String line, Origin origin) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean started = false;
        int at = 0;
        while (at < line.length()) {
            char c = line.charAt(at++);
            if (c == '#') {
                refuseCutSecret(word.toString(), origin);
                break;
            }
            if (c == ' ' || c == '\t') {
                if (started) {
                    words.add(word.toString());
                }
                word.setLength(0);
                started = false;
                continue;
            }
            started = true;
            if (c == '"' || c == '\'') {
                at = quoted(line, at, word, origin);
            } else if (c == '\\' && at == line.length()) {
                throw IniInventory.syntax(
                        "a host's line ends in a backslash",
                        "INI has no continuation lines",
                        "put the host and all its variables on one line",
                        origin);
            } else if (c == '\\') {
                word.append(line.charAt(at++));
            } else if (Character.isSpaceChar(c)) {
                throw IniInventory.syntax(
                        "a no-break or other unusual space stands where INI needs an ordinary one",
                        String.format("U+%04X, which often comes with text pasted from a web page", (int) c),
                        "type the spaces on this line again, or quote the value that holds it",
                        origin);
            } else {
                word.append(c);
            }
        }
        if (started) {
            words.add(word.toString());
        }
        return words;
    }

    /** Returns the position after the closing quote. */
    private static int quoted(String line, int start, StringBuilder word, Origin origin) {
        char quote = line.charAt(start - 1);
        int at = start;
        while (at < line.length()) {
            char c = line.charAt(at++);
            if (c == quote) {
                return at;
            }
            boolean escapes = quote == '"' && c == '\\' && (line.startsWith("\"", at) || line.startsWith("\\", at));
            word.append(escapes ? line.charAt(at++) : c);
        }
        throw IniInventory.syntax(
                "a quote on a host's line is never closed",
                "an opening " + quote + " has no partner",
                "close it on the same line, or put a backslash before a quote that is part of the value",
                origin);
    }

    /** A # starts a comment even inside a word. Half a password would only show as a refused login. */
    private static void refuseCutSecret(String word, Origin origin) {
        String name = word.substring(0, Math.max(0, word.indexOf('=')));
        if (name.startsWith("ansible_") && name.contains("_pass")) {
            throw IniInventory.syntax(
                    "a # cuts " + YamlInventory.shown(name) + " short",
                    "an unquoted # starts a comment, even inside a value",
                    "put the value in quotes, or a space before the comment",
                    origin);
        }
    }
}
