package provision.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.apache.commons.io.file.PathUtils;
import provision.kube.Documents;
import provision.ssh.Output;

/** A scratch folder in which a property asks a real program about a whole batch of samples at once. */
public record Oracle(Path folder) implements AutoCloseable {
    /** Defines {@code show}, whose output {@link #shown} reads. */
    public static final String SHOW = "show() { for word; do printf '%s\\0' \"$word\"; done; printf '\\36'; }\n";

    private static final String SHLEX = """
            import json, shlex, sys
            def split(text):
                try:
                    return shlex.split(text, comments=sys.argv[1] == "true")
                except ValueError:
                    return None
            json.dump([split(text) for text in json.load(sys.stdin.buffer)], sys.stdout)
            """;

    public static Oracle open() throws IOException {
        return new Oracle(Files.createTempDirectory("provision-oracle"));
    }

    /** Texts that are dense in what shells, systemd and upstart give a meaning to. */
    public static Arbitrary<String> awkward() {
        return joined(
                6,
                "a",
                "B=",
                "-",
                " ",
                "  ",
                "\t",
                "\n",
                "\r",
                "'",
                "\"",
                "\\",
                "\\n",
                "$",
                "$$",
                "$HOME",
                "${x}",
                "`",
                "%",
                "%n",
                "#",
                ";",
                "*",
                "?",
                "~",
                "!",
                "&",
                "|",
                "<",
                "(",
                "[",
                "{a,b}",
                "@",
                ":",
                "é",
                "\ud83d\ude00",
                "\u0001",
                "\u007f",
                "\nend script\n");
    }

    public static Arbitrary<String> joined(int most, String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(most).map(chosen -> String.join("", chosen));
    }

    /** What a script prints, which must succeed. */
    public String sh(String script) {
        return sh(script, "");
    }

    /** The words of each call of {@link #SHOW}. */
    public List<List<String>> shown(String script) {
        return records(sh(SHOW + script), "\036").stream()
                .map(call -> records(call, "\0"))
                .toList();
    }

    /** Python's words for each text; empty where it refuses the text. */
    public List<Optional<List<String>>> shlex(List<String> texts, boolean comments) {
        return Documents.parse(sh("python3 -S -c '" + SHLEX + "' " + comments, Documents.json(texts)))
                .valueStream()
                .map(words -> Optional.of(words)
                        .filter(JsonNode::isArray)
                        .map(array -> array.valueStream().map(JsonNode::asText).toList()))
                .toList();
    }

    @Override
    public void close() throws IOException {
        PathUtils.deleteDirectory(folder);
    }

    private String sh(String script, String input) {
        Output output = new LocalShell(folder)
                .run(script, () -> new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), Duration.ZERO);
        assertThat(output.status()).as(output.stderr()).isZero();
        return output.stdout();
    }

    private static List<String> records(String text, String terminator) {
        List<String> parts = List.of(text.split(terminator, -1));
        return parts.subList(0, parts.size() - 1);
    }
}
