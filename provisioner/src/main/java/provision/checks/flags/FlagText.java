package provision.checks.flags;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import provision.cluster.Flag;
import provision.diagnostic.SecretNames;
import provision.diagnostic.SecretText;

/** A flag's parts in the form in which they are compared and shown. */
final class FlagText {
    private FlagText() {}

    /** Kubernetes reads an underscore in a flag's name as a dash. */
    static String name(Flag flag) {
        return flag.name().replace('_', '-');
    }

    /** With the words that Go takes for true and false in one spelling. */
    static String value(Flag flag) {
        String value = flag.value();
        if (value == null || value.matches("t|T|TRUE|True")) {
            return "true";
        }
        return value.matches("f|F|FALSE|False") ? "false" : value;
    }

    static List<String> items(Flag flag) {
        return Arrays.stream(Objects.requireNonNullElse(flag.value(), "").split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** "Gate" for an item such as "kube:Gate=true". */
    static String key(String item) {
        return item.replaceFirst("^kube:", "").replaceFirst("=.*", "").strip();
    }

    static String shown(Flag flag) {
        return masked(flag.argument(), List.of(flag));
    }

    static String masked(String text, List<Flag> flags) {
        String result = text;
        for (Flag flag : flags) {
            String value = flag.value();
            if (value != null && SecretNames.holds("--" + flag.name(), value)) {
                result = result.replaceAll("(?<![\\w-])" + Pattern.quote(value) + "(?![\\w-])", SecretText.MASK);
            }
        }
        return SecretText.mask(result);
    }
}
