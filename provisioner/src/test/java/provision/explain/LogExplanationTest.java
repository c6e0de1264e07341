package provision.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;

class LogExplanationTest {
    private static final Path LOGS = Path.of("src/test/resources/logs");
    private static final String SWAP = "E0301 10:00:00.1 1 run.go:72] \"command failed\" err=\"failed to run Kubelet:"
            + " running with swap on is not supported, please disable swap\"";

    @ParameterizedTest
    @CsvSource({
        "ansible-auth, ssh-auth-method, PasswordAuthentication yes",
        "ansible-host-key, ssh-host-key-changed, ssh-keygen -R",
        "go-link, go-link-memory, more memory",
        "kubelet-refused, pause-pull-pending apiserver-unreachable, apiserver's own log",
        "apiserver-stop, apiserver-stopping, Do not set --endpoint-reconciler-type=none",
        "kube-up, kube-up-certificates, make-ca-cert.sh"
    })
    void reportedFailures(String name, String ids, String fix) throws IOException {
        List<Finding> findings = explain(Files.readAllBytes(LOGS.resolve(name + ".log")));
        assertThat(ids(findings)).isEqualTo(ids);
        assertThat(findings.get(0).fix()).contains(fix);
    }

    static List<String> kinds() throws IOException {
        return Files.readAllLines(LOGS.resolve("kinds.txt")).stream()
                .filter(line -> line.contains(" <= ") && !line.startsWith("#"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void eachKindIsNamedAndNothingElse(String kind) throws IOException {
        String[] parts = kind.split(" <= ", 2);
        String log = parts[1].replace(" // ", "\n");
        assertThat(ids(explain(log))).as(log).isEqualTo(parts[0]);
        assertThat(ids(explain(log.replaceAll("(?m)^", "Mar 01 10:00:00 a unit[7]: "))))
                .as("in the journal: " + log)
                .isEqualTo(parts[0]);
    }

    @Test
    void everySignatureHasASample() throws IOException {
        List<String> sampled = kinds().stream()
                .flatMap(kind -> Stream.of(kind.split(" <= ", 2)[0].split(" ", -1)))
                .toList();
        assertThat(Signatures.load().all())
                .extracting(Signature::id)
                .doesNotHaveDuplicates()
                .isSubsetOf(sampled);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void anyEncodingWithOrWithoutAMark(String charset) throws IOException {
        for (String mark : List.of("", "\ufeff")) {
            assertThat(explain((mark + "first\r\n" + SWAP + "\r\n").getBytes(Charset.forName(charset))))
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.evidence()).startsWith("line 2: " + SWAP + "\n"));
        }
    }

    @Test
    void coloursJsonWrappingAndGzip() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(SWAP.getBytes(StandardCharsets.UTF_8));
        }
        assertThat(ids(explain(packed.toByteArray()))).isEqualTo("kubelet-swap");
        assertThat(ids(explain(SWAP.replace("swap", "\u001b[1;31mswap\u001b[0m"))))
                .isEqualTo("kubelet-swap");
        assertThat(ids(explain("{\"MESSAGE\":\"" + SWAP.replace("\"", "\\\"") + "\\n\"}")))
                .isEqualTo("kubelet-swap");
        for (int width = 40; width < SWAP.length(); width += 7) {
            assertThat(ids(explain(SWAP.replaceAll("(.{" + width + "})", "$1\n"))))
                    .as("at " + width)
                    .isEqualTo("kubelet-swap");
        }
    }

    @Test
    void aCauseDeepInALongLogOrLineIsFoundAndQuotedBriefly() throws IOException {
        String filler = "I0301 10:00:00.1 1 loop.go:1] all is well\n".repeat(50_000);
        assertThat(explain(filler + SWAP + "\n" + filler).get(0).evidence()).startsWith("line 50001: ");
        assertThat(explain("x".repeat(1_000_000) + SWAP + "y".repeat(1_000_000))
                        .get(0)
                        .evidence())
                .contains("running with swap on")
                .hasSizeLessThan(1000);
    }

    @Test
    void aProgramIsNoLogThoughItHoldsTheWords() {
        assertThatThrownBy(() -> explain("\u007fELF" + SWAP)).hasMessageContaining("the log is not text");
    }

    @Test
    void onlyACauseIsAnError() throws IOException {
        assertThat(explain("etcdserver: no leader\n" + SWAP))
                .extracting(Finding::severity)
                .containsExactly(Severity.ERROR, Severity.WARNING);
    }

    private static List<Finding> explain(String log) throws IOException {
        return explain(log.getBytes(StandardCharsets.UTF_8));
    }

    private static List<Finding> explain(byte[] log) throws IOException {
        return LogExplanation.of(new ByteArrayInputStream(log)).findings();
    }

    private static String ids(List<Finding> findings) {
        return findings.isEmpty() ? "-" : findings.stream().map(Finding::id).collect(Collectors.joining(" "));
    }
}
