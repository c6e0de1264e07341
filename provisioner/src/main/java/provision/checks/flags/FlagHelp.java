package provision.checks.flags;

import java.util.List;
import java.util.regex.Pattern;

/** What a binary's {@code --help} lists. It leaves out hidden flags, and feature gates that have reached GA. */
record FlagHelp(String text) {
    private static final Pattern FLAG = Pattern.compile("(?m)^ +(?:-\\w, )?--?([a-zA-Z][\\w-]*)");
    private static final Pattern GATE = Pattern.compile("(\\w+)=true\\|false");
    private static final Pattern CIPHER = Pattern.compile("\\b(TLS_[A-Z0-9_]+)");
    private static final Pattern PLUGINS = Pattern.compile("list of admission plugins: ([\\w,\\s]+)\\.");

    /** Whether the help lists every item that the flag takes. */
    static boolean listsAllItemsOf(String flag) {
        return flag.matches("(en|dis)able-admission-plugins|admission-control|tls-cipher-suites");
    }

    List<String> flags() {
        return all(FLAG);
    }

    List<String> itemsOf(String flag) {
        return switch (flag) {
            case "feature-gates" -> all(GATE);
            case "tls-cipher-suites" -> all(CIPHER);
            default ->
                all(PLUGINS).stream()
                        .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                        .toList();
        };
    }

    private List<String> all(Pattern pattern) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }
}
