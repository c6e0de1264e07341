package provision.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.ssh.Output;
import provision.testing.LocalShell;

class BatchTest {
    @TempDir
    Path folder;

    private Observations observe(List<? extends Probe<?>> probes) {
        return new Batch(new LocalShell(folder), "/nowhere").observe(probes);
    }

    /** The stored script that follows these lines is never reached. */
    private static Probe<Output> probe(String lines) {
        return Probe.raw(Script.of("exists", "/").after(lines + "\nexit\n"));
    }

    private static Output output(Observations seen, Probe<Output> probe) {
        return seen.get(probe).ignoringUnknown().orElseThrow();
    }

    @Test
    void probesShareNothingButTheirShell() {
        Probe<Output> first = probe("set -e; word=mine; cd /; echo out; echo err >&2; false; echo unreached");
        Probe<Output> broken = probe("if then");
        Probe<Output> last = probe("false; echo \"${word-unset} $PWD\"; exit 66");

        Observations seen = observe(List.of(first, broken, last));

        assertThat(output(seen, first)).isEqualTo(new Output(1, "out\n", "err"));
        assertThat(output(seen, broken).status()).isEqualTo(2);
        assertThat(output(seen, last)).isEqualTo(new Output(66, "unset " + folder + "\n", ""));
    }

    @Test
    void aProbeThatOverrunsCostsOnlyItsOwnAnswer() {
        Duration limit = Duration.ofSeconds(1);
        Probe<Output> before = probe("echo before").within(limit);
        Probe<Output> hung = probe("echo so far >&2; sleep 600").within(limit);
        Probe<Output> deaf = probe("trap '' TERM; sleep 600").within(limit);
        Probe<Output> after = probe("echo after").within(limit);

        Observations seen = observe(List.of(before, hung, deaf, after));

        assertThat(output(seen, before)).isEqualTo(new Output(0, "before\n", ""));
        assertThat(output(seen, hung).status()).isEqualTo(124);
        assertThat(output(seen, hung).stderr()).contains("so far");
        assertThat(output(seen, deaf).status()).isIn(124, 137);
        assertThat(output(seen, after)).isEqualTo(new Output(0, "after\n", ""));
    }

    @Test
    void eachProbeHasAllOfItsLimitWhateverCameBefore() {
        List<Probe<Output>> slow = IntStream.range(0, 4)
                .mapToObj(number -> probe("sleep 1.2; echo " + number).within(Duration.ofSeconds(3)))
                .toList();

        Observations seen = observe(slow);

        assertThat(slow)
                .extracting(probe -> output(seen, probe).stdout().strip())
                .containsExactly("0", "1", "2", "3");
    }

    @Test
    void moreThanOneProcessMayBeGivenIsAnsweredInOrder() {
        List<Probe<Output>> many = IntStream.range(0, 300)
                .mapToObj(number -> probe(": " + "x".repeat(10_000) + "; echo " + number)
                        .within(Duration.ofSeconds(30 + number % 3)))
                .toList();

        Observations seen = observe(many);

        assertThat(many)
                .extracting(
                        probe -> Integer.valueOf(output(seen, probe).stdout().strip()))
                .isEqualTo(IntStream.range(0, 300).boxed().toList());
    }

    @Test
    void filesAskedTogetherAreAsWhenAskedAlone() throws IOException {
        Files.writeString(folder.resolve("plain"), "no newline");
        Files.setPosixFilePermissions(
                Files.writeString(folder.resolve("-odd name\\"), "é\n\n"),
                PosixFilePermissions.fromString("rw-------"));
        Files.write(folder.resolve("empty"), new byte[0]);
        Files.write(folder.resolve("binary"), new byte[] {0, -1, 10});
        Files.writeString(folder.resolve("large"), "x".repeat((1 << 20) + 1));
        Files.createSymbolicLink(folder.resolve("link"), folder.resolve("plain"));
        Files.createSymbolicLink(folder.resolve("dangling"), folder.resolve("absent"));
        Files.createDirectory(folder.resolve("folder"));
        List<Probe<FileState>> probes = new ArrayList<>();
        for (String name :
                List.of("plain", "-odd name\\", "large", "empty", "absent", "binary", "link", "dangling", "folder")) {
            probes.add(FileState.withContent(folder.resolve(name).toString()));
            probes.add(FileState.probe(folder.resolve(name).toString()));
        }

        Observations together = observe(probes);

        for (Probe<FileState> probe : probes) {
            assertThat(together.get(probe))
                    .as("%s", probe.script())
                    .usingRecursiveComparison()
                    .isEqualTo(observe(List.of(probe)).get(probe));
        }
        assertThat(together.get(probes.get(0)).ignoringUnknown().orElseThrow().sha256())
                .isEqualTo(together.get(probes.get(1))
                        .ignoringUnknown()
                        .orElseThrow()
                        .sha256());
        assertThat(together.get(probes.get(2)).ignoringUnknown().orElseThrow().mode())
                .isEqualTo("600");
    }

    @Test
    void aFileWhoseSizeLiesDoesNotShiftTheOthers() throws IOException {
        List<Probe<FileState>> probes = List.of(
                FileState.withContent("/proc/version"),
                FileState.withContent(
                        Files.writeString(folder.resolve("a"), "first").toString()),
                FileState.withContent(
                        Files.writeString(folder.resolve("b"), "second").toString()));

        Observations seen = observe(probes);

        assertThat(probes)
                .extracting(probe -> seen.get(probe)
                        .ignoringUnknown()
                        .orElseThrow()
                        .content()
                        .reveal())
                .containsExactly(Files.readString(Path.of("/proc/version")), "first", "second");
    }

    @Test
    void aScriptsLineLeavesOutDocumentsAndCredentials() {
        Script script = Script.of(
                "run", "kubelet", "--v=3", "--token=abc", "https://me:pw@proxy", "two\nlines", "a".repeat(64), "a b");

        assertThat(script.line()).isEqualTo("run kubelet --v=3 ... ... ... ... 'a b'");
    }
}
