package provision.artifacts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Failure;

class ImagesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "busybox, docker.io/library/busybox:latest",
        "coredns/coredns:1.8.4, docker.io/coredns/coredns:1.8.4",
        "index.docker.io/busybox:1, docker.io/library/busybox:1",
        "localhost/pause:3, localhost/pause:3",
        "mirror:5000/pause, mirror:5000/pause:latest"
    })
    void completesNamesAsContainerdDoes(String written, String complete) {
        assertThat(ImageIndex.normalise(written)).isEqualTo(complete);
    }

    @Test
    void findsARoleByRepositoryAndPrefersTheNewest() throws IOException {
        write("images/pause.tar", docker("amd64", "'pause/other:1'"));
        write("images/a", docker("amd64", "'r.example/pause:3.9'"));
        write("images/b", docker("amd64", "'other:1', 'r.example/pause:3.10'"));
        write("images/SHA256SUMS", "not an archive".getBytes(StandardCharsets.UTF_8));
        assertThat(artifacts().image("pause", "amd64").orElseThrow().references())
                .containsExactly("r.example/pause:3.10", "docker.io/library/other:1");
        assertThat(artifacts().image("coredns", "amd64")).isEmpty();
        assertThat(artifacts().searched("coredns", "amd64")).contains("linux-amd64/images", "pause:3.9", "SHA256SUMS");
    }

    @Test
    void prefersTheRightArchitectureButOffersAWrongOne() throws IOException {
        write("images/a", docker("amd64", "'pause:2'"));
        assertThat(artifacts().image("pause", "arm64").orElseThrow().arch()).contains("amd64");
        write("images/b", docker("arm64", "'pause:1'"));
        assertThat(artifacts().image("pause", "arm64").orElseThrow().arch()).contains("arm64");
    }

    @Test
    void readsAnOciExportOfOnePlatformAmongSeveral() throws IOException {
        Image image = artifacts()
                .archive(write(
                        "oci.tar",
                        tar(
                                "./oci-layout", "{}",
                                "./index.json",
                                        "{'manifests':[{'digest':'sha256:1','annotations':"
                                                + "{'io.containerd.image.name':'r.example/app:1','org.opencontainers.image.ref.name':'1'}}]}",
                                "./blobs/sha256/1", "{'manifests':[{'digest':'sha256:absent'},{'digest':'sha256:2'}]}",
                                "./blobs/sha256/2", "{'config':{'digest':'sha256:3'},'layers':[{'digest':'sha256:4'}]}",
                                "./blobs/sha256/3", "{'architecture':'arm64'}",
                                "./blobs/sha256/4", "layer")));
        assertThat(image.references()).containsExactly("r.example/app:1");
        assertThat(image.arch()).contains("arm64");
    }

    @Test
    void opensACompressedArchiveAsAPlainTar() throws IOException {
        byte[] plain = docker("amd64", "'app:1'");
        try (InputStream in = artifacts().archive(write("app.tgz", gzip(plain))).open()) {
            assertThat(in.readAllBytes()).isEqualTo(plain);
        }
    }

    @Test
    void aCompressedArchiveMayBePaddedToABlock() throws IOException {
        byte[] plain = docker("amd64", "'app:1'");
        Path padded = write("app.tgz", Arrays.copyOf(gzip(plain), 10_240));
        try (InputStream in = artifacts().archive(padded).open()) {
            assertThat(in.readAllBytes()).isEqualTo(plain);
        }
    }

    @Test
    void namesWhatIsWrongWithAnArchive() throws IOException {
        byte[] whole = docker("amd64", "'app:1'");
        byte[] packed = gzip(whole);
        assertThat(refusal(folder.resolve("absent"))).contains("artifact-unreadable", "no such file");
        assertThat(refusal(write("a", Arrays.copyOf(whole, 4000)))).containsIgnoringCase("truncated");
        assertThat(refusal(write("b", Arrays.copyOf(whole, 2048)))).contains("layer.tar is missing");
        assertThat(refusal(write("c", Arrays.copyOf(packed, packed.length - 4))))
                .contains("truncated");
        assertThat(refusal(write("d", docker("amd64", "")))).contains("image-archive-unnamed");
        assertThat(refusal(write("e", tar("bin/sh", "x")))).contains("neither manifest.json nor oci-layout");
        assertThat(refusal(folder)).contains("directory");
    }

    private String refusal(Path file) {
        return assertThrows(Failure.class, () -> artifacts().archive(file))
                .findings()
                .toString();
    }

    private Artifacts artifacts() {
        return new LocalArtifacts(folder, Map.of(), new DiskCache(folder.resolve("cache")));
    }

    private Path write(String name, byte[] content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.write(folder.resolve(name), content);
    }

    private static byte[] docker(String arch, String tags) throws IOException {
        return tar(
                "manifest.json", "[{'Config':'c.json','RepoTags':[" + tags + "],'Layers':['layer.tar']}]",
                "c.json", "{'architecture':'" + arch + "'}",
                "layer.tar", "x".repeat(5000));
    }

    private static byte[] tar(String... namesAndTexts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                byte[] text = namesAndTexts[i + 1].replace('\'', '"').getBytes(StandardCharsets.UTF_8);
                TarArchiveEntry entry = new TarArchiveEntry(namesAndTexts[i]);
                entry.setSize(text.length);
                tar.putArchiveEntry(entry);
                tar.write(text);
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
