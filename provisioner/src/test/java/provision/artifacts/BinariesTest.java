package provision.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinariesTest {
    private static final String ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    private static final Path SHELL = Path.of("/bin/sh");

    @TempDir
    Path folder;

    @Test
    void anOverrideBeatsTheArchitecturesFolderWhichBeatsTheTopLevel() throws IOException {
        Path top = write("cni/bridge", "abc");
        Path arm = write("linux-arm64/cni/bridge", "abc");
        assertThat(artifacts(Map.of()).binary("cni/bridge", "amd64").map(Binary::path))
                .contains(top);
        assertThat(artifacts(Map.of()).binary("cni/bridge", "arm64").map(Binary::path))
                .contains(arm);
        Map<String, Path> patched = Map.of("cni/bridge", folder.resolve("patched"));
        assertThat(artifacts(patched).binary("cni/bridge", "arm64")).isEmpty();
        assertThat(artifacts(patched).searched("cni/bridge", "arm64")).endsWith("patched");
        Path override = write("patched", "abc");
        assertThat(artifacts(patched).binary("cni/bridge", "arm64").map(Binary::path))
                .contains(override);
    }

    @Test
    void noticesAReplacementWithTheSameSizeAndTime() throws IOException {
        Path file = write("etcd", "xyz");
        FileTime time = Files.getLastModifiedTime(file);
        assertThat(binary("etcd").sha256()).isNotEqualTo(ABC);
        Files.move(Files.setLastModifiedTime(write("new", "abc"), time), file, StandardCopyOption.REPLACE_EXISTING);
        assertThat(binary("etcd").sha256()).isEqualTo(ABC);
    }

    @Test
    void ignoresADamagedCacheEntry() throws IOException {
        DiskCache cache = new DiskCache(folder);
        cache.put("key", "1.34.3");
        assertThat(cache.get("key")).contains("1.34.3");
        try (Stream<Path> entries = Files.list(folder)) {
            Path entry = entries.findFirst().orElseThrow();
            Files.writeString(entry, Files.readString(entry).replace("1.34.3", "1.34.4"));
        }
        assertThat(cache.get("key")).isEmpty();
    }

    @Test
    void worksWithoutACache() throws IOException {
        write("cache", "a file where the folder should be");
        write("etcd", "abc");
        assertThat(binary("etcd").sha256()).isEqualTo(ABC);
    }

    @Test
    void aDownloadedErrorPageIsNoProgram() throws IOException {
        write("kubelet", "<html>404</html>");
        assertThat(binary("kubelet").elf()).isEmpty();
        assertThat(binary("kubelet").run(List.of())).isEmpty();
        assertThat(binary("kubelet").version()).isEmpty();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void runsAFileWithoutAnExecuteBitInAnEmptyPlace() throws IOException {
        Path file = Files.write(folder.resolve("sh"), Files.readAllBytes(SHELL));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThat(binary("sh").run(List.of("-c", "echo * $USER; echo err >&2; exit 3")))
                .contains(new Answer(3, "*\nerr\n"));
        assertThat(Files.isExecutable(file)).isFalse();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void givesUpOnAProgramThatDoesNotEnd() {
        assertThat(Trial.run(SHELL, List.of("-c", "while :; do :; done"), Duration.ofMillis(50)))
                .isEmpty();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void seesWhyAFileCannotRun() throws IOException {
        byte[] shell = Files.readAllBytes(SHELL);
        Files.write(folder.resolve("cut"), Arrays.copyOf(shell, shell.length - 100));
        assertThat(binary("cut").elf()).isEmpty();

        String renamed = new String(shell, StandardCharsets.ISO_8859_1).replace("libc.so.6", "libq.so.6");
        Files.writeString(folder.resolve("needy"), renamed, StandardCharsets.ISO_8859_1);
        Elf needy = binary("needy").elf().orElseThrow();
        assertThat(needy.libraries()).contains("libq.so.6");
        assertThat(needy.glibc()).matches("2\\.\\d\\d");
        assertThat(binary("needy").run(List.of("-c", ":"))).isEmpty();

        shell[18] = (byte) 243;
        Files.write(folder.resolve("foreign"), shell);
        assertThat(binary("foreign").elf().map(Elf::arch)).contains("riscv64");
        assertThat(binary("foreign").run(List.of("-c", ":"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Kubernetes v1.35.0-rc.1+k3s1 | 1.35.0-rc.1",
                "Kubernetes v0.0.0-master+$Format:%H$ |",
                "etcd Version: 3.5.16;Go Version: go1.24.4 | 3.5.16",
                "containerd github.com/containerd/containerd/v2 v2.1.4 75cb2b7 | 2.1.4",
                "containerd github.com/containerd/containerd 1.7.24~ds1 1.7.24~ds1-6 | 1.7.24",
                "runc version unknown;spec: 1.0.2 |",
                "W0101 10:00:00.1 1 a.go:1] gone in 1.2.3;Client Version: v1.34.3 | 1.34.3"
            })
    void readsPrintedVersions(String text, String version) {
        assertThat(Versions.printed(new Answer(0, text.replace(';', '\n')))).isEqualTo(Optional.ofNullable(version));
    }

    private Binary binary(String name) {
        return artifacts(Map.of()).binary(name, "amd64").orElseThrow();
    }

    private Artifacts artifacts(Map<String, Path> overrides) {
        return new LocalArtifacts(folder, overrides, new DiskCache(folder.resolve("cache")));
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
