package provision.engine;

import java.util.Collection;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.ssh.ShellWords;

/**
 * The command as the operator typed it.
 *
 * @param command with its own options, and none of the common ones, which may hold secrets
 */
public record Typed(String command, @Nullable String limit) {
    String text() {
        return limit == null ? command : command + " --limit " + ShellWords.quote(limit);
    }

    /** The command that does the same work on all of its hosts but these. */
    String without(Collection<String> hosts) {
        String pattern = Stream.concat(
                        Stream.of(terms(Objects.requireNonNullElse(limit, "all"))),
                        hosts.stream().map(host -> "!" + host))
                .collect(Collectors.joining(","));
        // What is left for the others was blocked or never begun, and retry repeats only failures.
        return new Typed(command.replaceFirst("^provision retry", "provision up"), pattern).text();
    }

    /** Colons separate terms only in a pattern that has no comma, and never within brackets. */
    private static String terms(String pattern) {
        return pattern.contains(",") || pattern.startsWith("@")
                ? pattern
                : pattern.replaceAll("[:\\s]+(?![^\\[]*])", ",");
    }
}
