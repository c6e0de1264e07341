package provision.inventory;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/**
 * The hosts that one entry names, such as {@code node[01:03]:2222}.
 *
 * @param port the text after the last colon, if there is one
 */
record HostRange(List<String> names, @Nullable String port) {
    private static final Pattern WITH_PORT = Pattern.compile("((?:[^:\\[\\]]++|\\[[^\\]]*+\\])++):(\\d+)");
    private static final Pattern BRACKETED_IPV6 = Pattern.compile("\\[((?=.*::|(?:.*:){7})[0-9a-fA-F:.]+)\\]");
    private static final Pattern RANGE =
            Pattern.compile("\\[(?:(\\d{0,9}):(\\d{1,9})|([a-zA-Z]):([a-zA-Z]))(?::([1-9]\\d{0,8}))?\\]");
    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int MAX_LENGTH = 512;

    static HostRange parse(String entry, Origin origin) {
        if (entry.isEmpty() || entry.length() > MAX_LENGTH || entry.matches("(?s).*[\\s=@\\p{Cntrl}].*")) {
            throw new Failure(Finding.error("inventory-structure", "a host entry is more than a name, or is empty")
                    .seen("a name has 1 to " + MAX_LENGTH + " characters, and no space, = or @")
                    .from(origin)
                    .fix("give the name alone, and set ansible_user and ansible_host as its variables"
                            + ": in YAML, node1: {ansible_host: 198.51.100.11}"));
        }
        Matcher withPort = WITH_PORT.matcher(entry);
        String port = withPort.matches() ? withPort.group(2) : null;
        String pattern = port == null ? entry : withPort.group(1);
        Matcher ipv6 = BRACKETED_IPV6.matcher(pattern);
        return new HostRange(ipv6.matches() ? List.of(ipv6.group(1)) : expand(pattern, origin), port);
    }

    private static List<String> expand(String pattern, Origin origin) {
        Matcher range = RANGE.matcher(pattern);
        String head = range.find() ? pattern.substring(0, range.start()) : pattern;
        if (head.contains("[") || head.contains("]")) {
            throw invalid(pattern, "it is not of the form [first:last] or [first:last:step]", origin);
        }
        if (head.length() == pattern.length()) {
            return List.of(pattern);
        }
        List<String> tails = expand(pattern.substring(range.end()), origin);
        boolean letters = range.group(3) != null;
        String start = letters ? range.group(3) : range.group(1);
        String end = letters ? range.group(4) : range.group(2);
        long first = letters ? LETTERS.indexOf(start) : Long.parseLong("0" + start);
        long last = letters ? LETTERS.indexOf(end) : Long.parseLong(end);
        int step = range.group(5) == null ? 1 : Integer.parseInt(range.group(5));
        int width = start.length() > 1 && start.startsWith("0") ? start.length() : 0;
        if (first > last) {
            throw invalid(pattern, "it ends before it starts", origin);
        }
        if (width > 0 && width != end.length()) {
            throw invalid(pattern, "with leading zeros, both ends need the same number of digits", origin);
        }
        if (((last - first) / step + 1) * tails.size() > GroupTree.MAX_HOSTS) {
            throw new Failure(GroupTree.tooManyHosts(origin).seen(pattern));
        }
        List<String> names = new ArrayList<>();
        for (long i = first; i <= last; i += step) {
            String part = letters ? String.valueOf(LETTERS.charAt((int) i)) : Long.toString(i);
            String padded = "0".repeat(Math.max(0, width - part.length())) + part;
            tails.forEach(tail -> names.add(head + padded + tail));
        }
        return names;
    }

    private static Failure invalid(String pattern, String reason, Origin origin) {
        return new Failure(Finding.error("inventory-structure", "the host range in " + pattern + " is not valid")
                .seen(reason)
                .from(origin)
                .fix("write it like node[1:3], node[01:12] or node-[a:c]"));
    }
}
