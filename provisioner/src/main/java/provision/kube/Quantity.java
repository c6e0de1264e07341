package provision.kube;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts as Kubernetes writes them, such as 500m, 256Mi or 1e9. */
public final class Quantity {
    private static final Pattern FORM =
            Pattern.compile("(\\+?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)([numkMGTPE]|[KMGTPE]i)?");

    private Quantity() {}

    public static Optional<Double> parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            return Optional.empty();
        }
        String unit = Objects.requireNonNullElse(form.group(2), "-");
        int power = "num-kMGTPE".indexOf(unit.replace('K', 'k').charAt(0)) - 3;
        return Optional.of(Double.parseDouble(form.group(1)) * Math.pow(unit.endsWith("i") ? 1024 : 1000, power));
    }

    /** An eviction threshold, which may be a share of the total. The kubelet reads 100% as off. */
    public static Optional<Double> threshold(String text, double total) {
        return !text.endsWith("%")
                ? parse(text)
                : parse(text.substring(0, text.length() - 1)).map(share -> share == 100 ? 0 : share * total / 100);
    }
}
