package provision.diagnostic;

import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes secrets out of text that others wrote: a daemon's log, a file's diff, a command's complaint. */
public final class Redaction {
    private static final String MASK = SecretText.MASK;
    private static final String OTHER = "[^\\p{L}\\p{N}\\n]";
    private static final Pattern PIECE = Pattern.compile("([\\p{L}\\p{N}]+)|" + OTHER + "+");
    /** Anything shorter turns up everywhere by chance, and masking it there would give it away. */
    private static final int SHORTEST = 4;
    /** From this length on, a match within a longer word is no accident. */
    private static final int DISTINCTIVE = 8;

    /** The longest first, since one may contain another. */
    private final Map<String, Pattern> secrets = new ConcurrentSkipListMap<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    public void add(String secret) {
        secret.lines()
                .map(String::strip)
                .filter(line -> line.length() >= SHORTEST)
                .forEach(line -> secrets.computeIfAbsent(line, Redaction::pattern));
    }

    /** Masks the secrets that were added, and those that {@link SecretText} finds. */
    public String text(String text) {
        return SecretText.mask(values(text));
    }

    /** Masks only the secrets that were added. */
    public String values(String text) {
        String masked = text;
        for (Pattern secret : secrets.values()) {
            masked = secret.matcher(masked).replaceAll(MASK);
        }
        return masked;
    }

    /**
     * For a diff that was masked by name and shape as it was made. Where a secret is added, the lines that go may hold
     * the one that it replaces.
     */
    public String diff(String diff) {
        String masked = values(diff);
        return masked.equals(diff) ? diff : masked.replaceAll("(?m)^-(?!-- ).+$", "-" + MASK);
    }

    /** Quoting for a shell, systemd or JSON adds punctuation beside punctuation, and leaves the words alone. */
    private static Pattern pattern(String secret) {
        String literal = Pattern.quote(secret);
        if (secret.length() < DISTINCTIVE) {
            return Pattern.compile("(?<![\\p{L}\\p{N}])" + literal + "(?![\\p{L}\\p{N}])");
        }
        if (secret.codePoints().filter(Character::isLetterOrDigit).count() < SHORTEST) {
            return Pattern.compile(literal);
        }
        String quoted = PIECE.matcher(secret)
                .results()
                .map(piece -> piece.group(1) != null
                        ? piece.group()
                        : OTHER + "{1," + 5 * piece.group().length() + "}")
                .collect(Collectors.joining());
        return Pattern.compile(literal + "|" + quoted);
    }
}
