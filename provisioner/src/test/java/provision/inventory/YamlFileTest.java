package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

class YamlFileTest {
    @TempDir
    Path folder;

    @Test
    void scalarsKeepTheirTextAndLine() {
        Value.Mapping map = parse("version: 1.30\nmode: 0644\nports: 22:22\nnothing:\n");

        assertThat(map.get("version")).isEqualTo(new Value.Scalar("1.30", Value.Type.FLOAT, new Origin("f", 1, "")));
        assertThat(text(map, "mode")).isEqualTo("0644");
        assertThat(text(map, "ports")).isEqualTo("22:22");
        assertThat(map.get("nothing").isNull()).isTrue();
        assertThat(map.originOf("nothing").line()).isEqualTo(4);
    }

    @Test
    void ownKeysWinOverMergedOnesAndEarlierMergesOverLater() {
        Value.Mapping map = (Value.Mapping) parse("""
                a: &a {x: a, y: a}
                b: &b {y: b, z: b}
                c: {x: own, <<: [*a, *b]}
                """).get("c");

        assertThat(List.of(text(map, "x"), text(map, "y"), text(map, "z"))).containsExactly("own", "a", "b");
        assertThat(map.originOf("z").line()).isEqualTo(2);
    }

    @Test
    void manyHostsMayMergeTheSameDefaults() {
        String hosts =
                IntStream.range(0, 500).mapToObj(i -> "h" + i + ": {<<: *d}\n").collect(Collectors.joining());

        assertThat(parse("d: &d {user: ops}\n" + hosts).entries()).hasSize(501);
    }

    @Test
    void reportsEveryDuplicateKey() {
        assertThat(errors("a: 1\na: 2\nb: {c: 1,\n  c: 2}\n"))
                .extracting(f -> f.id() + " " + f.from() + " " + f.evidence())
                .containsExactly("yaml-duplicate-key f:2 on lines 1 and 2", "yaml-duplicate-key f:4 on lines 3 and 4");
    }

    @Test
    void refusesCyclesAndBoundlessExpansion() {
        StringBuilder doubling = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) {
            doubling.append("a" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n");
        }

        assertThat(errors("h: &h {<<: *h}").get(0).message()).contains("contains it");
        assertThat(errors(doubling.toString()).get(0).id()).isEqualTo("file-too-large");
        assertThat(errors("[".repeat(500) + "]".repeat(500)).get(0).id()).isEqualTo("file-too-large");
    }

    @Test
    void namesTheCauseAndLineOfCommonSlips() {
        assertSlip("a:\n\tb: 1\n", 2, "tab");
        assertSlip("a: 1\n---\nb: 2\n", 3, "more than one");
        assertSlip("a: 1\nb: {{ c }}\n", 2, "where a key is expected");
        assertSlip("a:\n  b: 1\n c: 2\n", 3, "not valid YAML");
        assertSlip("a: 1\nb: \u0001\n", 2, "character");
        assertSlip("a:\u00A01\nb: 2\n", 1, "no-break space");
        assertSlip("a:\n\u00A0\u00A0b: 2\n", 2, "no-break space");
        assertSlip("```yaml\na: 1\n```\n", 1, "Markdown");
        assertSlip("// hosts\n{\n  \"a\": 1\n}\n", 1, "comment");
        assertSlip("a: {<<: 1}\n", 1, "not a map");
    }

    @Test
    void neverQuotesAValue() {
        for (String value : List.of(
                "*ZQZ",
                "!ZQZ",
                "!ZQZ!x y",
                "!!ZQZ",
                "@ZQZ",
                "\"ZQZ",
                "\"\\QZ\"",
                "\"\\xZQ\"",
                "ZQZ: x",
                "|ZQZ",
                "!%ZQ",
                "!<ZQZ",
                "[ZQZ",
                "'a'ZQZ",
                "%ZQZ",
                "{ZQZ")) {
            assertThat(errors("password: " + value + "\n").toString()).as(value).doesNotContain("Z", "Q");
        }
    }

    @Test
    void readsFilesAsEditorsSaveThem() throws IOException {
        String text = "\uFEFFa: é\r\nb: 2";
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            Value.Mapping map = (Value.Mapping) YamlFile.read(Files.writeString(folder.resolve("f"), text, charset));

            assertThat(text(map, "a")).isEqualTo("é");
            assertThat(map.originOf("b").line()).isEqualTo(2);
        }
    }

    @Test
    void readsJsonWithTabsAndEscapes() {
        assertThat(text(parse("{\n\t\"a\":\t\"x\\/y\\\"\\u00e9\",\n\t\"b\":1\n}"), "a"))
                .isEqualTo("x/y\"é");
    }

    @Test
    void explainsFilesThatCannotBeRead() throws IOException {
        Path latin = Files.writeString(folder.resolve("f"), "a: 1\nb: é\n", StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> YamlFile.read(latin))
                .isInstanceOfSatisfying(
                        Failure.class,
                        e -> assertThat(e.findings().get(0).from().line()).isEqualTo(2))
                .hasMessageStartingWith("file-encoding");
        assertThatThrownBy(() -> YamlFile.read(folder.resolve("absent"))).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> YamlFile.read(folder)).hasMessageContaining("cannot be read");
    }

    private static void assertSlip(String yaml, int line, String message) {
        Finding finding = errors(yaml).get(0);
        assertThat(finding.message()).contains(message);
        assertThat(finding.from().line()).isEqualTo(line);
    }

    private static Value.Mapping parse(String yaml) {
        return (Value.Mapping) YamlFile.parse("f", yaml);
    }

    private static String text(Value.Mapping map, String key) {
        return ((Value.Scalar) map.get(key)).text();
    }

    private static List<Finding> errors(String yaml) {
        return assertThrows(Failure.class, () -> parse(yaml), yaml).findings();
    }
}
