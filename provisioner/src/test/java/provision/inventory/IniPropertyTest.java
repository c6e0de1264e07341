package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.kube.Documents;
import provision.ssh.ShellWords;
import provision.testing.Oracle;

class IniPropertyTest {
    private static final Origin ORIGIN = new Origin("hosts", 1, "");

    @Provide
    Arbitrary<List<String>> hostLines() {
        return Oracle.joined(8, "a", "b=", " ", "\t", "'", "\"", "\\", "#", ";", "$", "é")
                .list()
                .ofSize(3000);
    }

    @Provide
    Arbitrary<String> value() {
        return Oracle.awkward();
    }

    @Provide
    Arbitrary<String> anyFile() {
        Arbitrary<String> start = Arbitraries.of("", "a ", "a x=", "[", "[a]\n", "[a:vars]\nx=", "[a:children]\n");
        Arbitrary<String> rest = Oracle.joined(
                7, "a", "all", "[", "]", ":", "1", "0x", "e", "vars", "=", " ", "'", "\"", "\\", "\\U", "#", ";", ",",
                "(", ")", "{", "}", "None", "\f", "\u00a0", "\u2028");
        return Combinators.combine(start, rest)
                .as(String::concat)
                .list()
                .ofMaxSize(3)
                .map(lines -> String.join("\n", lines));
    }

    @Property(seed = "1", tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void splitsAHostsLineAsShlexDoes(@ForAll("hostLines") List<String> lines) throws IOException {
        try (Oracle oracle = Oracle.open()) {
            Iterator<Optional<List<String>>> expected =
                    oracle.shlex(lines, true).iterator();
            for (String line : lines) {
                expected.next()
                        .ifPresentOrElse(
                                words -> assertThat(IniWords.split(line, ORIGIN))
                                        .as("%s", line)
                                        .isEqualTo(words),
                                () -> assertThatThrownBy(() -> IniWords.split(line, ORIGIN), "%s", line)
                                        .hasMessageStartingWith("ini-syntax"));
            }
        }
    }

    @Property(seed = "2", tries = 300)
    void aQuotedValueReadsBackOnAHostsLineAndInASection(@ForAll("value") String value) {
        // A JSON string is a Python literal too.
        String literal = Documents.json(value);
        GroupTree tree = new GroupTree();

        read("[a]\nh x=" + ShellWords.quote(literal) + " # remark\n[a:vars]\nx = " + literal, tree)
                .throwIfAny();

        assertThat(List.of(
                        tree.hosts().get("h").variables(),
                        tree.groups().get("a").variables()))
                .extracting(variables -> ((Value.Scalar) variables.get("x").value()).text())
                .containsExactly(value, value);
    }

    @Property(seed = "3", tries = 3000)
    void anyTextIsReadOrRefusedWithOneOfItsLines(@ForAll("anyFile") String text) {
        Failure failure = catchThrowableOfType(Failure.class, read(text, new GroupTree())::throwIfAny);

        assertThat(failure == null ? List.<Finding>of() : failure.findings())
                .allSatisfy(finding -> assertThat(finding.from().line())
                        .isBetween(1, (int) text.lines().count()));
    }

    private static Problems read(String text, GroupTree tree) {
        Problems problems = new Problems();
        new IniInventory("hosts", tree, problems).read(text);
        return problems;
    }
}
