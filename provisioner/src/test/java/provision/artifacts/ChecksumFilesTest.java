package provision.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksumFilesTest {
    private static final String SUM = "ab".repeat(32);

    @TempDir
    Path top;

    @ParameterizedTest
    @CsvSource({
        "cni/bridge.sha256, %s, true",
        "cni/bridge.sha256sum, %s  /build/bridge-amd64, true",
        "cni/SHA256SUMS, %s *bridge, true",
        "SHA256SUMS, %s  ./cni/bridge, true",
        "checksums.txt, SHA256 (cni/bridge) = %s, true",
        "SHA256SUMS, %s  bridge, false",
        "cni/bridge.sha256, %s  cni-plugins.tgz, false",
        "cni/portmap.sha256, %s, false",
        "cni/notes.txt, %s  bridge, false"
    })
    void findsOnlyTheSumsOfThatFile(String list, String line, boolean applies) throws IOException {
        Files.createDirectory(top.resolve("cni"));
        Path source = Files.writeString(top.resolve(list), line.formatted(SUM) + "\r\n");

        assertThat(ChecksumFiles.about(top.resolve("cni/bridge"), top))
                .isEqualTo(applies ? List.of(new StatedSum(source, SUM)) : List.of());
    }

    @ParameterizedTest
    @CsvSource({"UTF-8", "UTF-16LE"})
    void aListFromPowerShellReadsTheSame(String charset) throws IOException {
        Path source = Files.writeString(
                top.resolve("SHA256SUMS"), "\uFEFF" + SUM + "  kubelet\r\n", Charset.forName(charset));
        assertThat(ChecksumFiles.about(top.resolve("kubelet"), top)).containsExactly(new StatedSum(source, SUM));
    }

    @Test
    void anErrorPageInPlaceOfASumIsNotPassedOver() throws IOException {
        Path source = Files.writeString(top.resolve("kubelet.sha256"), "<Error>NoSuchKey</Error>");
        assertThat(ChecksumFiles.about(top.resolve("kubelet"), top)).containsExactly(new StatedSum(source, null));
    }
}
