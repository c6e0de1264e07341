package provision.ssh;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.assertj.core.api.SoftAssertions;
import provision.testing.Oracle;

/** {@code ssh -G} prints what it makes of its arguments, and connects to nothing. */
@PropertyDefaults(tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class SshArgumentsPropertyTest {
    @Provide
    Arbitrary<List<List<String>>> commandLines() {
        return Arbitraries.oneOf(List.of(
                        Arbitraries.of("-4", "-6", "-Cq", "-T4", "-6x").map(flag -> List.of(flag)),
                        flag("p", Arbitraries.of("2200", "2201")),
                        flag("l", Arbitraries.of("ann", "bob")),
                        option("Port", "2202", "\"2203\""),
                        option("User", "cat", "\"dan\"", "'eve'"),
                        option("AddressFamily", "inet", "INET6", "any"),
                        option("ConnectTimeout", "5", "7s"),
                        option("IdentitiesOnly", "yes", "No", "true", "'yes'"),
                        option(
                                "GlobalKnownHostsFile",
                                "/a",
                                "/a  /b",
                                "\"/a b\" /c",
                                "'/a b'",
                                "/a\\ b",
                                "\"/a\\\\b\"")))
                .list()
                .ofMaxSize(6)
                .map(options -> options.stream().flatMap(List::stream).toList())
                .list()
                .ofSize(60);
    }

    @Property(seed = "1")
    void readsACommandLineAsSshDoes(@ForAll("commandLines") List<List<String>> commandLines) throws IOException {
        String script = commandLines.stream()
                .map(words -> "show \"$(ssh -G -T -F /dev/null " + ShellWords.join(words) + " -l nobody host)\"\n")
                .collect(Collectors.joining());
        try (Oracle oracle = Oracle.open()) {
            Iterator<List<String>> answers = oracle.shown(script).iterator();
            SoftAssertions.assertSoftly(softly -> commandLines.forEach(
                    words -> softly.assertThat(answers.next().get(0).lines())
                            .as("%s", words)
                            .containsAll(settings(new SshArguments(words, null)))));
        }
    }

    private static List<String> settings(SshArguments arguments) {
        int timeout = arguments.number("connecttimeout", 0);
        List<String> knownHosts = arguments
                .words("globalknownhostsfile")
                .orElse(List.of("/etc/ssh/ssh_known_hosts", "/etc/ssh/ssh_known_hosts2"));
        return List.of(
                "port " + arguments.number("port", 22),
                "user " + arguments.first("user").orElse("nobody"),
                "addressfamily " + arguments.choice("addressfamily", "any", "inet", "inet6"),
                "connecttimeout " + (timeout == 0 ? "none" : timeout),
                "identitiesonly " + arguments.choice("identitiesonly", "no", "yes"),
                "globalknownhostsfile " + String.join(" ", knownHosts));
    }

    private static Arbitrary<List<String>> option(String name, String... values) {
        return flag(
                "o",
                Combinators.combine(
                                Arbitraries.of(name, name.toLowerCase(Locale.ROOT), " " + name),
                                Arbitraries.of("=", " ", " = ", "\t"),
                                Arbitraries.of(values),
                                Arbitraries.of("", " "))
                        .as((key, between, value, end) -> key + between + value + end));
    }

    private static Arbitrary<List<String>> flag(String letter, Arbitrary<String> values) {
        return Combinators.combine(Arbitraries.of("-", "-q"), values, Arbitraries.of(true, false))
                .as((start, value, apart) -> apart ? List.of(start + letter, value) : List.of(start + letter + value));
    }
}
