package provision.artifacts;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds a program's version in what it prints, or in its bytes. */
public final class Versions {
    /** Keeps a pre-release, and drops what packagers add, such as "+k3s1" or "~ds1". */
    private static final String NUMBER = "(\\d{1,4}\\.\\d{1,4}\\.\\d{1,4}(?:-(?:alpha|beta|rc)\\.?\\d+)?)";

    private static final Pattern PRINTED = Pattern.compile("(?<![\\w.])v?" + NUMBER + "(?!\\.?\\d)");
    private static final Pattern LOG_LINE = Pattern.compile("^[IWE]\\d{4} .*", Pattern.MULTILINE);
    private static final Pattern RELEASE = Pattern.compile("v?" + NUMBER + "(?:[-+~][\\w.+~-]*)?");

    private Versions() {}

    /** The arguments that make a program print its version; empty for one that we do not know to be safe to ask. */
    public static Optional<List<String>> question(String name) {
        if (name.equals("kubectl")) {
            return Optional.of(List.of("version", "--client"));
        }
        if (name.equals("etcdctl") || name.equals("etcdutl")) {
            return Optional.of(List.of("version"));
        }
        if (name.startsWith("containerd-shim")) {
            return Optional.of(List.of("-v"));
        }
        boolean known = name.matches("kube-.*|kubelet|etcd|containerd|ctr|runc|crictl|flanneld|cni/.*");
        return known ? Optional.of(List.of("--version")) : Optional.empty();
    }

    public static Optional<String> printed(Answer answer) {
        String text = LOG_LINE.matcher(answer.text()).replaceAll("").strip();
        // Later lines give the versions of Go, of libraries and of specifications.
        String head =
                text.lines().limit(text.startsWith("containerd-shim") ? 2 : 1).collect(Collectors.joining(" "));
        return answer.status() == 0 ? first(PRINTED, head) : Optional.empty();
    }

    /**
     * What a Go program's variables and build information say. Upstream builds with -trimpath, which keeps the linker's
     * flags out of the build information, and Debian builds without modules: no one place serves for all.
     */
    static Optional<String> embedded(String name, ElfFile file) {
        if (name.startsWith("kube")) {
            return stamped(file, "k8s.io/component-base/version.gitVersion")
                    .or(() -> only(variables(file, "v1\\.[1-9]\\d\\..*")));
        }
        if (name.startsWith("etcd")) {
            // The other variables of this form name the older releases that it can work with.
            return module(file, "go.etcd.io/etcd/api/v3")
                    .or(() -> variables(file, "3\\..*").stream().max(Versions::compare));
        }
        if (name.startsWith("containerd") || name.equals("ctr")) {
            return stamped(file, "/version.Version").or(() -> only(variables(file, "v?(?:1\\.[4-7]|2\\.\\d)\\..*")));
        }
        return switch (name) {
            case "runc" -> stamped(file, "main.version");
            case "flanneld" ->
                stamped(file, "/version.Version").or(() -> module(file, "github.com/flannel-io/flannel"));
            default -> stamped(file, "/buildversion.BuildVersion");
        };
    }

    /** Orders dotted numbers by value, so that 2.4 comes before 2.34. */
    public static int compare(String a, String b) {
        return Arrays.compare(numbers(a), numbers(b));
    }

    /** "1.34" takes any patch release. What packagers append is not part of a version. */
    public static boolean satisfies(String found, String asked) {
        String release = asked.replaceFirst("(\\+|-(?!alpha|beta|rc)).*", "");
        return found.equals(release) || (release.matches("\\d+\\.\\d+") && found.startsWith(release + "."));
    }

    /** Empty for a binary that no variable governs; kubectl and etcdctl serve servers of other versions too. */
    public static String variable(String binary) {
        return switch (binary) {
            case "etcd", "containerd" -> binary + "_version";
            case "flanneld" -> "flannel_version";
            default -> binary.matches("kube-.*|kubelet") ? "kube_version" : "";
        };
    }

    private static long[] numbers(String version) {
        return Pattern.compile("\\d{1,18}")
                .matcher(version)
                .results()
                .mapToLong(match -> Long.parseLong(match.group()))
                .toArray();
    }

    private static Optional<String> stamped(ElfFile file, String variable) {
        return first(Pattern.compile(Pattern.quote(variable + "=") + "v?" + NUMBER), file.content());
    }

    private static Optional<String> module(ElfFile file, String path) {
        return first(Pattern.compile(Pattern.quote("\t" + path + "\tv") + NUMBER + "\\s"), file.content());
    }

    private static Set<String> variables(ElfFile file, String shape) {
        return file.stringVariables(Pattern.compile("(?=" + shape + ")" + RELEASE.pattern())).stream()
                .flatMap(value -> first(RELEASE, value).stream())
                .collect(Collectors.toSet());
    }

    private static Optional<String> only(Set<String> candidates) {
        return candidates.size() == 1 ? candidates.stream().findFirst() : Optional.empty();
    }

    private static Optional<String> first(Pattern pattern, CharSequence text) {
        Matcher match = pattern.matcher(text);
        return match.find() ? Optional.of(match.group(1)).filter(found -> !found.equals("0.0.0")) : Optional.empty();
    }
}
