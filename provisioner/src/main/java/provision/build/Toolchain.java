package provision.build;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.artifacts.Versions;

/**
 * What go-survey.sh saw.
 *
 * @param go what {@code go version} said; empty if there is no such command
 * @param freeDisk in bytes; negative if it is not known
 */
record Toolchain(String platform, int processors, String path, String go, List<String> compilers, long freeDisk) {
    private static final Pattern VERSION = Pattern.compile("^go version (?:devel )?go(\\d+\\.\\d+\\S*)");

    static Toolchain parse(String text) {
        return new Toolchain(
                values(text, "platform").findFirst().orElse(""),
                (int) number(text, "processors", 1),
                values(text, "path").findFirst().orElse(""),
                values(text, "go").findFirst().orElse(""),
                values(text, "compiler").toList(),
                number(text, "disk-kib", -1) * 1024);
    }

    private static Stream<String> values(String text, String key) {
        return text.lines().filter(line -> line.startsWith(key + " ")).map(line -> line.substring(key.length() + 1));
    }

    private static long number(String text, String key, long otherwise) {
        return values(text, key)
                .filter(value -> value.matches("\\d{1,15}"))
                .map(Long::parseLong)
                .findFirst()
                .orElse(otherwise);
    }

    /** Such as "1.26.8"; empty if Go does not run. */
    Optional<String> version() {
        return VERSION.matcher(go).results().map(match -> match.group(1)).findFirst();
    }

    /** By Go's own order: 1.24 comes before 1.24rc1, and that before 1.24.0. */
    boolean atLeast(String wanted) {
        return Versions.compare(ordered(version().orElse("0")), ordered(wanted)) >= 0;
    }

    private static String ordered(String version) {
        return version.replaceFirst("-.*", "")
                .replaceFirst("^(\\d+\\.\\d+)\\.", "$1.3.")
                .replace("rc", ".2.")
                .replace("beta", ".1.");
    }

    /** A C compiler that makes Linux programs for the architecture. */
    Optional<String> compilerFor(String arch) {
        String machine = machine(arch);
        return compilers.stream()
                .filter(name -> name.startsWith(machine) || (!name.contains("-") && isNative(arch)))
                .findFirst();
    }

    boolean isNative(String arch) {
        return platform.equals("Linux " + machine(arch));
    }

    static String machine(String arch) {
        return arch.equals("amd64") ? "x86_64" : "aarch64";
    }
}
