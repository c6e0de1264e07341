package provision.inventory;

import java.util.List;
import provision.diagnostic.Origin;
import provision.ssh.ShellWords;

/** Splits a host's line as Python's {@code shlex} does, which is how Ansible reads it. */
final class IniWords {
    private IniWords() {}

    static List<String> split(String line, Origin origin) {
        ShellWords.Split split = ShellWords.split(line, c -> c == '#' || c == '\\' || isUnusualSpace(c));
        List<String> words = split.words();
        char end = split.rest().isEmpty() ? ' ' : split.rest().charAt(0);
        if (end == '"' || end == '\'') {
            throw IniInventory.syntax(
                    "a quote on a host's line is never closed",
                    "an opening " + end + " has no partner",
                    "close it on the same line, or put a backslash before a quote that is part of the value",
                    origin);
        }
        if (end == '\\') {
            throw IniInventory.syntax(
                    "a host's line ends in a backslash",
                    "INI has no continuation lines",
                    "put the host and all its variables on one line",
                    origin);
        }
        if (isUnusualSpace(end)) {
            throw IniInventory.syntax(
                    "a no-break or other unusual space stands where INI needs an ordinary one",
                    String.format("U+%04X, which often comes with text pasted from a web page", (int) end),
                    "type the spaces on this line again, or quote the value that holds it",
                    origin);
        }
        if (split.rest().startsWith("#") && split.inWord()) {
            refuseCutSecret(words.get(words.size() - 1), origin);
        }
        return words;
    }

    private static boolean isUnusualSpace(int c) {
        return c != ' ' && c != '\t' && (Character.isSpaceChar(c) || Character.isWhitespace(c));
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
