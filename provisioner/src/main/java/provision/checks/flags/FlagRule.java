package provision.checks.flags;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.diagnostic.Spelling;
import provision.kube.Version;

/** One entry of flag-rules.yaml, whose head describes the fields. */
record FlagRule(Map<String, List<String>> fields) {
    /** Go also reads octal and hexadecimal; those, and what is no number at all, are left to the binary. */
    private static final Pattern DECIMAL = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");

    List<String> list(String field) {
        return fields.getOrDefault(field, List.of());
    }

    Optional<String> text(String field) {
        return list(field).stream().findFirst();
    }

    boolean concerns(Component component, Flag flag) {
        String name = FlagText.name(flag);
        return list("of").contains(component.binary())
                && (fields.containsKey("flags")
                        ? list("flags").contains(name)
                        : !list("all-but").contains(name));
    }

    /** For a history entry: why this version lacks the flag or item, such as "removed in 1.24". */
    Optional<String> absence(@Nullable String version) {
        return text("removed")
                .filter(release -> is(version, release, order -> order >= 0))
                .map(release -> "removed in " + release)
                .or(() -> text("added")
                        .filter(release -> is(version, release, order -> order < 0))
                        .map(release -> "added in " + release));
    }

    /** How the flag breaks this rule, as the end of a sentence that starts with the flag. */
    Optional<String> breach(Flag flag, @Nullable String version, List<Flag> all) {
        if (!applies(FlagText.value(flag), version, all)) {
            return Optional.empty();
        }
        if (fields.containsKey("one-of") || fields.containsKey("each-of")) {
            return stranger(flag).map(value -> "does not take \"" + value + "\"");
        }
        if (fields.containsKey("range")) {
            return outOfRange(FlagText.value(flag));
        }
        if (fields.containsKey("at-least") || fields.containsKey("at-most")) {
            return outOfProportion(FlagText.value(flag), all);
        }
        if (fields.containsKey("needs")) {
            return list("needs").stream()
                    .filter(companion -> !given(companion, all))
                    .reduce((a, b) -> a + " and --" + b)
                    .map(missing -> text("warning").orElse("needs") + " --" + missing);
        }
        if (fields.containsKey("conflicts")) {
            return list("conflicts").stream()
                    .filter(rival -> given(rival, all))
                    .findFirst()
                    .map(rival -> "cannot be used with --" + rival);
        }
        if (fields.containsKey("disjoint")) {
            return all.stream()
                    .filter(other -> list("disjoint").contains(FlagText.name(other)))
                    .flatMap(other -> FlagText.items(other).stream()
                            .filter(FlagText.items(flag)::contains)
                            .map(item -> "names " + item + ", and so does --" + other.name()))
                    .findFirst();
        }
        return text("error").or(() -> text("warning"));
    }

    String fix(Flag flag) {
        if (!choices().isEmpty()) {
            String guess = stranger(flag)
                    .flatMap(value -> nearest(value, choices()))
                    .map(choice -> "did you mean " + choice + "? ")
                    .orElse("");
            return guess + "it takes " + String.join(", ", choices());
        }
        return text("fix").orElseGet(() -> {
            if (fields.containsKey("needs")) {
                return "add what it needs, or remove --" + flag.name();
            }
            return fields.containsKey("range") ? "choose a value in that range" : "remove --" + flag.name();
        });
    }

    static Optional<String> nearest(String word, List<String> candidates) {
        return candidates.stream()
                .filter(word::equalsIgnoreCase)
                .findFirst()
                .or(() -> Spelling.nearest(word, candidates))
                .filter(found -> !found.equals(word));
    }

    private boolean applies(String value, @Nullable String version, List<Flag> all) {
        return list("since").stream().allMatch(release -> is(version, release, order -> order >= 0))
                && list("before").stream().allMatch(release -> is(version, release, order -> order < 0))
                && list("when").stream().allMatch(value::matches)
                && list("unless").stream().noneMatch(value::matches)
                && list("with").stream().allMatch(other -> given(other, all));
    }

    private List<String> choices() {
        return fields.getOrDefault("one-of", list("each-of"));
    }

    private Optional<String> stranger(Flag flag) {
        List<String> values = fields.containsKey("each-of") ? FlagText.items(flag) : List.of(FlagText.value(flag));
        return values.stream()
                .filter(value -> !value.isEmpty() && !choices().contains(value))
                .findFirst();
    }

    private Optional<String> outOfRange(String value) {
        if (!DECIMAL.matcher(value).matches()) {
            return Optional.empty();
        }
        double number = Double.parseDouble(value);
        List<String> range = list("range");
        if (range.size() == 1) {
            return number < Double.parseDouble(range.get(0))
                    ? Optional.of("must be at least " + range.get(0))
                    : Optional.empty();
        }
        boolean inside = number >= Double.parseDouble(range.get(0)) && number <= Double.parseDouble(range.get(1));
        return inside ? Optional.empty() : Optional.of("must be from " + range.get(0) + " to " + range.get(1));
    }

    private Optional<String> outOfProportion(String value, List<Flag> all) {
        boolean floor = fields.containsKey("at-least");
        List<String> terms = list(floor ? "at-least" : "at-most");
        String other = all.stream()
                .filter(flag -> FlagText.name(flag).equals(terms.get(1)))
                .map(FlagText::value)
                .reduce(terms.get(2), (earlier, later) -> later);
        if (!DECIMAL.matcher(value).matches() || !DECIMAL.matcher(other).matches()) {
            return Optional.empty();
        }
        int order = new BigDecimal(value).compareTo(new BigDecimal(other).multiply(new BigDecimal(terms.get(0))));
        return (floor ? order < 0 : order > 0)
                ? Optional.of("must be at " + (floor ? "least " : "most ") + terms.get(0) + " times --" + terms.get(1)
                        + ", which is " + other)
                : Optional.empty();
    }

    /** Whether "name" has a value, or "name=item" has that item. */
    private static boolean given(String wanted, List<Flag> all) {
        String[] parts = wanted.split("=", 2);
        return all.stream()
                .filter(flag -> FlagText.name(flag).equals(parts[0]))
                .anyMatch(flag -> parts.length == 1
                        ? !FlagText.value(flag).isEmpty()
                        : FlagText.items(flag).contains(parts[1]));
    }

    /** An unknown version is neither before nor after any release. */
    private static boolean is(@Nullable String version, String release, IntPredicate order) {
        Version other = Version.find(release).orElseThrow();
        return Optional.ofNullable(version)
                .flatMap(Version::find)
                .filter(have -> order.test(have.compareTo(other)))
                .isPresent();
    }
}
