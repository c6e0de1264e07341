package provision.artifacts.download;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Progress;
import provision.artifacts.Releases;
import provision.artifacts.Supply;
import provision.cluster.Cluster;
import provision.cluster.ClusterReader;
import provision.cluster.ClusterReading;
import provision.cluster.Defaults;
import provision.diagnostic.Finding;
import provision.inventory.Inventory;
import provision.testing.FileServer;

/** A downloader whose every upstream is a server on loopback. */
abstract class DownloadBench {
    static final ArtifactRequest KUBELET = new ArtifactRequest("kubelet", "amd64", "1.34.99");
    static final String PATH = "/release/v1.34.99/bin/linux/amd64/kubelet";
    static final byte[] PROGRAM = bytes("\177ELF" + "0123456789".repeat(1000));

    final List<Progress> progress = new CopyOnWriteArrayList<>();
    final Map<String, String> environment = new HashMap<>();
    final List<String> variables = new ArrayList<>();
    Duration stall = Duration.ofSeconds(30);
    FileServer server;
    String mirror;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        server = new FileServer();
        mirror = server.url();
        server.files.put(PATH, PROGRAM);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    /** Then the file is the only thing that is asked for. */
    void stateSum() {
        variables.add("download_checksums: {kubelet: " + DigestUtils.sha256Hex(PROGRAM) + "}");
    }

    Supply obtain(ArtifactRequest... wants) throws Exception {
        return downloader().obtain(List.of(wants), progress::add);
    }

    Downloader downloader() throws IOException {
        Patience patience = new Patience(Duration.ofSeconds(10), stall, Duration.ofMillis(1), 3);
        return new Downloader(
                cluster(), folder.resolve("cache"), Releases::builtIn, new Transfers(environment, patience));
    }

    Cluster cluster() throws IOException {
        String text = Stream.concat(Stream.of(FileServer.mirrors(mirror)), variables.stream())
                .collect(Collectors.joining(
                        "\n    ",
                        "all:\n  children: {kube_control_plane: {hosts: {a: }}, kube_node: {hosts: {a: }}}\n  vars:\n    ",
                        "\n"));
        Path file = Files.writeString(Files.createTempFile(folder, "hosts", ".yaml"), text);
        ClusterReading reading = ClusterReader.read(Inventory.read(List.of(file), List.of()), Defaults.NONE);
        return Objects.requireNonNull(reading.cluster(), reading.findings()::toString);
    }

    Path delivered(ArtifactRequest want) throws Exception {
        Supply supply = obtain(want);
        assertThat(supply.findings()).isEmpty();
        return supply.files().get(want);
    }

    Finding refused(String id, ArtifactRequest... wants) throws Exception {
        Supply supply = obtain(wants);
        assertThat(supply.files()).isEmpty();
        assertThat(supply.findings()).extracting(Finding::id).containsExactly(id);
        return supply.findings().get(0);
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static byte[] tarGz(String... namesAndContents) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(packed))) {
            for (int i = 0; i < namesAndContents.length; i += 2) {
                TarArchiveEntry entry = new TarArchiveEntry(namesAndContents[i]);
                entry.setSize(namesAndContents[i + 1].length());
                tar.putArchiveEntry(entry);
                tar.write(bytes(namesAndContents[i + 1]));
                tar.closeArchiveEntry();
            }
        }
        return packed.toByteArray();
    }
}
