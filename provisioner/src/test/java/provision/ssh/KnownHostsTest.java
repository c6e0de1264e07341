package provision.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KnownHostsTest {
    private static final String KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIL3/DoilTvcmO6cvvZS5CQLGJ199U9jzaiNGSahcmDA9";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "foo",
                "bar",
                "other",
                "a.test",
                "db.test",
                "axtest",
                "node1",
                "node12",
                "[foo]:2222",
                "[x]:2200",
                "secret",
                "[secret]:2222",
                "upper",
                "::1",
                "indented",
                "commented",
                "gone"
            })
    void findsTheLinesThatSshKeygenFinds(String name, @TempDir Path folder) throws Exception {
        Path file = folder.resolve("known_hosts");
        Files.writeString(file, "secret " + KEY + "\n[secret]:2222 " + KEY + "\n");
        sshKeygen("-H", "-f", file.toString());
        String text = Files.readString(file) + """
                foo,!bar KEY
                *.test,!db.test KEY a comment

                #commented KEY
                node? KEY\r
                [foo]:2222,::1\tKEY
                [*]:22?? KEY
                UPPER KEY
                   indented KEY
                @revoked gone,foo KEY
                @cert-authority *.test KEY
                """.replace("KEY", KEY);
        Files.writeString(file, text);
        List<Integer> expected = Pattern.compile("found: line (\\d+)")
                .matcher(sshKeygen("-F", name, "-f", file.toString()))
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .toList();

        assertThat(KnownHosts.parse(file, text).find(name))
                .extracting(entry -> entry.origin().line())
                .isEqualTo(expected);
    }

    @Test
    void skipsLinesThatItCannotRead() {
        String text = "a\na ssh-ed25519 ???\na ssh-rsa " + KEY.split(" ")[1] + "\n@what a " + KEY + "\n|1|?|? " + KEY
                + "\na ssh-ed25519 AA==\na " + KEY;

        assertThat(KnownHosts.parse(Path.of("file"), text).find("a"))
                .extracting(entry -> entry.origin().line())
                .containsExactly(7);
    }

    private static String sshKeygen(String... arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(Stream.concat(Stream.of("ssh-keygen"), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        return output;
    }
}
