package provision.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import provision.testing.Oracle;

@PropertyDefaults(tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class KnownHostsPropertyTest {
    private static final String KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIL3/DoilTvcmO6cvvZS5CQLGJ199U9jzaiNGSahcmDA9";
    private static final List<String> NAMES =
            List.of("a", "b", "ab", "a.b", "axb", "b.a.b", "a1", "::1", "[a]:22", "[a.b]:2222", "[::1]:22");

    @Provide
    Arbitrary<List<String>> lines() {
        Arbitrary<String> pattern = Combinators.combine(
                        Arbitraries.of("", "", "", "!"),
                        Arbitraries.oneOf(
                                Arbitraries.of(NAMES),
                                Oracle.joined(4, "a", "A", "b", ".", "1", "*", "?", "[", "]:22", "\\E", "+")))
                .as(String::concat);
        Arbitrary<String> hashed = Combinators.combine(
                        Arbitraries.of(NAMES),
                        Arbitraries.bytes().array(byte[].class).ofSize(20))
                .as(KnownHosts::hashed);
        Arbitrary<String> hosts = Arbitraries.oneOf(
                hashed,
                pattern.list().ofMaxSize(3).map(all -> String.join(",", all)).filter(text -> !text.isEmpty()));
        return Combinators.combine(
                        Arbitraries.of("", "", "", " ", "\t", "#", "@revoked ", "@cert-authority  ", "@other "),
                        hosts,
                        Arbitraries.of(" ", "\t", " \t "),
                        Arbitraries.of("", " a comment", "\r", " ", "\n"))
                .as((start, names, gap, end) -> start + names + gap + KEY + end)
                .list()
                .ofSize(500);
    }

    @Property(seed = "1")
    void findsTheLinesThatSshKeygenFinds(@ForAll("lines") List<String> lines) throws IOException {
        String text = String.join("\n", lines);
        try (Oracle oracle = Oracle.open()) {
            KnownHosts hosts =
                    KnownHosts.parse(Files.writeString(oracle.folder().resolve("hosts"), text), text);
            for (String name : NAMES) {
                List<Integer> expected = Pattern.compile("found: line (\\d+)")
                        .matcher(oracle.sh("ssh-keygen -f hosts -F " + ShellWords.quote(name)))
                        .results()
                        .map(match -> Integer.valueOf(match.group(1)))
                        .toList();
                assertThat(hosts.find(name))
                        .as(name)
                        .extracting(entry -> entry.origin().line())
                        .isEqualTo(expected);
            }
        }
    }
}
