package provision.checks.flags;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Flag;

/** Command lines that make a daemon judge its flags and exit, without starting, listening, dialling or writing. */
public final class FlagQuestions {
    /** Followed by a flag's name, this is an unknown flag that the binary meets only if that flag took a value. */
    static final String TRIPWIRE = "needs-a-value-";

    /** No file can be below a device. */
    static final String NO_SUCH_FILE = "/dev/null/absent";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]*");

    private FlagQuestions() {}

    /** Parses every flag, then prints the version. Flags that would undo that are left out. */
    public static List<String> arguments(Component component, List<Flag> all) {
        // First, where no flag can take it for its value.
        List<String> arguments = new ArrayList<>(List.of("--version"));
        for (Flag flag : all) {
            if (!askable(flag)) {
                continue;
            }
            arguments.add(quiet(flag).argument());
            if (flag.value() == null) {
                // After a switch, these two are a flag and its value. Any other flag swallows the first.
                arguments.addAll(List.of(component.textFlag(), "--" + TRIPWIRE + flag.name()));
            }
        }
        return arguments;
    }

    /**
     * The kubelet and kube-proxy print their version before they look at feature gates or labels. This takes them one
     * step further, to a configuration file that the first cannot read and the second writes to nowhere.
     */
    static Optional<List<String>> deeper(Component component, List<Flag> all) {
        List<String> late = all.stream()
                .filter(flag -> flag.origin() != null && flag.value() != null)
                .filter(flag -> Set.of("feature-gates", "node-labels").contains(FlagText.name(flag)))
                .map(Flag::argument)
                .toList();
        if (late.isEmpty() || (component != Component.KUBELET && component != Component.KUBE_PROXY)) {
            return Optional.empty();
        }
        String stop = component == Component.KUBELET ? "--config=" + NO_SUCH_FILE : "--write-config-to=/dev/null";
        return Optional.of(Stream.concat(Stream.of(stop), late.stream()).toList());
    }

    static boolean wellFormed(Flag flag) {
        return NAME.matcher(flag.name()).matches();
    }

    private static boolean askable(Flag flag) {
        return wellFormed(flag) && !Set.of("version", "help", "h").contains(flag.name());
    }

    /** klog opens its files at the first warning, which parsing alone can cause. */
    private static Flag quiet(Flag flag) {
        String value = flag.value();
        return switch (value == null ? "" : FlagText.name(flag)) {
            case "log-file" -> new Flag(flag.name(), "/dev/null", flag.origin());
            case "log-dir" -> new Flag(flag.name(), "", flag.origin());
            case "logtostderr" ->
                FlagText.value(flag).equals("false") || "0".equals(value)
                        ? new Flag(flag.name(), "true", flag.origin())
                        : flag;
            default -> flag;
        };
    }
}
