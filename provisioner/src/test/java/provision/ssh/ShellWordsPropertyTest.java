package provision.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import provision.testing.Oracle;

@PropertyDefaults(tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class ShellWordsPropertyTest {
    @Provide
    Arbitrary<List<List<String>>> commands() {
        return Oracle.awkward().list().ofMaxSize(5).list().ofSize(1000);
    }

    @Provide
    Arbitrary<List<String>> lines() {
        // Python refuses a backslash at the very end, where a shell keeps it.
        return Oracle.awkward()
                .map(text -> text.endsWith("\\") ? text + "a" : text)
                .list()
                .ofSize(3000);
    }

    @Property(seed = "1")
    void shAndSplitReadBackWhatWasJoined(@ForAll("commands") List<List<String>> commands) throws IOException {
        try (Oracle oracle = Oracle.open()) {
            String script = commands.stream()
                    .map(words -> "show " + ShellWords.join(words) + "\n")
                    .collect(Collectors.joining());
            assertThat(oracle.shown(script)).containsExactlyElementsOf(commands);
        }
        commands.forEach(
                words -> assertThat(ShellWords.split(ShellWords.join(words))).contains(words));
    }

    @Property(seed = "2")
    void splitsAsShlexDoes(@ForAll("lines") List<String> lines) throws IOException {
        try (Oracle oracle = Oracle.open()) {
            Iterator<Optional<List<String>>> expected =
                    oracle.shlex(lines, false).iterator();
            lines.forEach(
                    line -> assertThat(ShellWords.split(line)).as("%s", line).isEqualTo(expected.next()));
        }
    }
}
