package provision.checks.flags;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Answer;
import provision.cluster.Flag;

/**
 * One thing that a binary holds against a flag.
 *
 * @param flag null if the binary's words name none of those it was given
 * @param item the feature gate, plugin or cipher that is meant; empty for the whole flag
 * @param said the binary's own words
 */
record FlagComplaint(Kind kind, @Nullable Flag flag, String item, String said) {
    private static final Pattern UNKNOWN_FLAG =
            Pattern.compile("(?:unknown flag: --|flag provided but not defined: -)([\\w.-]+)");
    private static final Pattern BAD_VALUE = Pattern.compile(
            "invalid (?:argument|(?:boolean )?value) \"(.*)\" for (?:\"(?:-\\w, )?--|flag -|-)([\\w.-]+)");
    private static final Pattern UNKNOWN_GATE = Pattern.compile("unrecognized feature gate: ([^\\s\",\\]]+)");
    private static final Pattern BAD_GATE =
            Pattern.compile("(?:cannot set feature gate|missing bool value for|invalid value of) (\\w+)");
    private static final Pattern ERROR_LINE = Pattern.compile("^(?:Error: |[EF]\\d{4} [^\\]]*\\] )(.*)");
    /** klog starts an error of several lines on a line of its own. */
    private static final Pattern FOLDED_ERROR = Pattern.compile("(?m)^[EF]\\d{4} .* err=<\\n\\t");

    private static final Pattern STRUCTURED = Pattern.compile("err(?:=|\":)\"((?:[^\"\\\\]++|\\\\.)*+)\"");

    enum Kind {
        UNKNOWN,
        NO_VALUE,
        BAD_VALUE
    }

    /** Reads the answer to a command line made from these flags; empty if it has no objection. */
    static Optional<FlagComplaint> in(Answer answer, List<Flag> flags) {
        // The status is not enough: flanneld exits with 0 after printing its usage.
        List<String> lines = FOLDED_ERROR
                .matcher(answer.text())
                .replaceAll("Error: ")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith(" ") && !line.startsWith("\t"))
                .filter(line -> !line.startsWith("Flag --"))
                .toList();
        for (String line : lines) {
            Optional<FlagComplaint> complaint = inLine(words(line), flags);
            if (complaint.isPresent()) {
                return complaint;
            }
        }
        if (answer.status() == 0) {
            return Optional.empty();
        }
        String said = lines.stream()
                .filter(ERROR_LINE.asPredicate())
                .findFirst()
                .or(() -> lines.stream().findFirst())
                .map(FlagComplaint::words)
                .orElse("exit status " + answer.status());
        return Optional.of(new FlagComplaint(Kind.BAD_VALUE, null, "", said));
    }

    /** The flags without what is complained of. */
    List<Flag> removedFrom(List<Flag> flags) {
        List<Flag> rest = new ArrayList<>();
        for (Flag other : flags) {
            if (!other.equals(flag)) {
                rest.add(other);
            } else if (!item.isEmpty()) {
                FlagText.items(other).stream()
                        .filter(entry -> !FlagText.key(entry).equals(item))
                        .reduce((a, b) -> a + "," + b)
                        .ifPresent(value -> rest.add(new Flag(other.name(), value, other.origin())));
            }
        }
        return rest;
    }

    private static Optional<FlagComplaint> inLine(String said, List<Flag> flags) {
        Matcher unknown = UNKNOWN_FLAG.matcher(said);
        if (unknown.find()) {
            String name = unknown.group(1);
            return name.startsWith(FlagQuestions.TRIPWIRE)
                    ? Optional.of(noValue(name.substring(FlagQuestions.TRIPWIRE.length()), flags))
                    : Optional.of(new FlagComplaint(Kind.UNKNOWN, named(name, flags, any -> true), "", said));
        }
        Matcher value = BAD_VALUE.matcher(said);
        boolean badValue = value.find();
        if (badValue && value.group(1).startsWith("--")) {
            FlagComplaint swallowed = noValue(value.group(2), flags);
            if (swallowed.flag() != null) {
                return Optional.of(swallowed);
            }
        }
        Optional<FlagComplaint> gate =
                gate(UNKNOWN_GATE, Kind.UNKNOWN, said, flags).or(() -> gate(BAD_GATE, Kind.BAD_VALUE, said, flags));
        if (gate.isPresent() || !badValue) {
            return gate;
        }
        Flag exact = named(value.group(2), flags, flag -> value.group(1).equals(flag.value()));
        return Optional.of(new FlagComplaint(
                Kind.BAD_VALUE, exact != null ? exact : named(value.group(2), flags, any -> true), "", said));
    }

    private static FlagComplaint noValue(String name, List<Flag> flags) {
        Flag bare = named(name, flags, flag -> flag.value() == null);
        return new FlagComplaint(Kind.NO_VALUE, bare, "", "it takes the argument that follows for its value");
    }

    private static Optional<FlagComplaint> gate(Pattern pattern, Kind kind, String said, List<Flag> flags) {
        Matcher match = pattern.matcher(said);
        if (!match.find()) {
            return Optional.empty();
        }
        String gate = match.group(1);
        Predicate<Flag> holdsIt =
                flag -> FlagText.items(flag).stream().map(FlagText::key).anyMatch(gate::equals);
        return Optional.ofNullable(named("feature-gates", flags, holdsIt))
                .map(flag -> new FlagComplaint(kind, flag, gate, said));
    }

    private static @Nullable Flag named(String name, List<Flag> flags, Predicate<Flag> fits) {
        return flags.stream()
                .filter(flag -> FlagText.name(flag).equals(name.replace('_', '-')) && fits.test(flag))
                .min(Comparator.comparing(flag -> !flag.name().equals(name)))
                .orElse(null);
    }

    /** Without time and process id, so that equal findings on several hosts stay equal. */
    static String words(String line) {
        Matcher structured = STRUCTURED.matcher(line);
        if (structured.find()) {
            return structured.group(1).replace("\\n", " ").replaceAll("\\\\(.)", "$1");
        }
        Matcher error = ERROR_LINE.matcher(line);
        return error.find() ? error.group(1) : line;
    }
}
