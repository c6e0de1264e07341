package provision.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Assumptions;
import provision.testing.Oracle;

@PropertyDefaults(tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class QuotingPropertyTest {
    /** A word as systemd prints it: plain, or in double quotes with C's escapes. */
    private static final Pattern DUMPED = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*)\"|[^ ]+");

    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3}|.)");

    @Provide
    Arbitrary<List<String>> values() {
        return Oracle.awkward().list().ofSize(500);
    }

    @Property(seed = "1")
    void systemdReadsBackEachArgumentAndVariable(@ForAll("values") List<String> values) throws IOException {
        try (Oracle oracle = Oracle.open()) {
            Assumptions.assumeFalse(
                    oracle.sh("command -v systemd-analyze || true").isEmpty());
            ServiceSpec service = service("/bin/true", values);
            Files.writeString(oracle.folder().resolve("demo.service"), new Systemd().render(service));

            // At this level it prints the unit as it has parsed it. It starts nothing.
            String dump = oracle.sh("SYSTEMD_LOG_LEVEL=debug systemd-analyze verify --man=no ./demo.service || true");

            String command = dump.lines()
                    .filter(line -> line.contains("Command Line: /bin/true "))
                    .findFirst()
                    .orElseThrow()
                    .split(": ", 2)[1];
            // Only at the start would systemd turn each $$ into $.
            assertThat(DUMPED.matcher(command).results().map(QuotingPropertyTest::unescaped))
                    .containsExactlyElementsOf(service.command().stream()
                            .map(word -> word.replace("$", "$$"))
                            .toList());
            assertThat(service.environment().entrySet())
                    .filteredOn(variable -> !dump.contains("\tEnvironment: " + variable + "\n"))
                    .isEmpty();
        }
    }

    @Property(seed = "2")
    void anUpstartJobPassesOnEachArgumentAndVariable(@ForAll("values") List<String> values) throws IOException {
        ServiceSpec service = service("./daemon", values);
        // As upstart reads the script: without its indentation, and up to the first "end script".
        String launch = Stream.of(new Upstart().render(service).split("\n", -1))
                .dropWhile(line -> !line.matches(" +(newline=|export V).*"))
                .takeWhile(line -> !line.strip().equals("end script"))
                .map(String::stripLeading)
                .collect(Collectors.joining("\n"));
        try (Oracle oracle = Oracle.open()) {
            Path daemon = oracle.folder().resolve("daemon");
            Files.writeString(daemon, "#!/bin/sh\n" + Oracle.SHOW + "show \"$@\"\n" + showVariables(values));
            oracle.sh("chmod +x daemon");
            assertThat(oracle.shown(launch)).containsExactly(values, values);
        }
    }

    @Property(seed = "3")
    void shReadsBackTheFileOfSecrets(@ForAll("values") List<String> values) throws IOException {
        String file = new ServiceSecrets(variables(values), List.of()).render().reveal();
        try (Oracle oracle = Oracle.open()) {
            assertThat(oracle.shown(file + showVariables(values))).containsExactly(values);
        }
    }

    private static ServiceSpec service(String program, List<String> values) {
        List<String> command =
                Stream.concat(Stream.of(program), values.stream()).toList();
        return new ServiceSpec("demo", "Demo", command, variables(values), List.of(), false);
    }

    private static Map<String, String> variables(List<String> values) {
        return IntStream.range(0, values.size()).boxed().collect(Collectors.toMap(i -> "V" + i, values::get));
    }

    private static String showVariables(List<String> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> " \"$V" + i + "\"")
                .collect(Collectors.joining("", "show", "\n"));
    }

    private static String unescaped(MatchResult word) {
        if (word.group(1) == null) {
            return word.group();
        }
        return ESCAPE.matcher(word.group(1))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1).matches("[0-7nrt]+") ? escape.group().translateEscapes() : escape.group(1)));
    }
}
