package provision.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.checks.BundleFit;
import provision.cluster.Cluster;
import provision.cluster.ClusterReader;
import provision.cluster.ClusterReading;
import provision.cluster.Defaults;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.inventory.Inventory;

/** format-1.bundle stands for those that users keep. Never replace it: a new format gets a file of its own. */
class BundleTest {
    private static final ArtifactRequest KUBELET = new ArtifactRequest("kubelet", "amd64", "1.34.3");
    private static final ArtifactRequest PROXY = new ArtifactRequest("kube-proxy", "amd64", "1.34.3");
    private static final ArtifactRequest BRIDGE = new ArtifactRequest("cni/bridge", "amd64", "1.9.1");
    private static final ArtifactRequest PAUSE = new ArtifactRequest("pause", "amd64", "3.10");

    @TempDir
    Path folder;

    private Path bundle;

    @BeforeEach
    void copyTheStoredBundle() throws IOException {
        bundle = Files.copy(Path.of("src/test/resources/bundles/format-1.bundle"), folder.resolve("kept.bundle"));
    }

    @Test
    void format1OpensWithoutTheFilesThatTheInventoryNames() throws Exception {
        Supplied got = obtain(
                "artifacts: {kube-proxy: {path: gone/my-proxy}}, preload_images: [gone/app.tar], kube_version: '1.34'",
                KUBELET,
                PROXY,
                BRIDGE,
                PAUSE);

        assertThat(got.findings()).isEmpty();
        assertThat(got.binary("kubelet", "amd64").orElseThrow().path())
                .hasContent("kubelet")
                .isExecutable();
        assertThat(got.binary("kube-proxy", "amd64").orElseThrow().path()).hasContent("patched");
        assertThat(got.binary("cni/bridge", "amd64").orElseThrow().path()).hasContent("bridge");
        assertThat(got.image("pause", "amd64").orElseThrow().references())
                .containsExactly("registry.example/pause:3.10");
        assertThat(got.archive(folder.resolve("gone/app.tar")).references()).containsExactly("registry.example/app:1");
    }

    @Test
    void aFileThatIsOnThisMachineWins() throws Exception {
        Path own = Files.writeString(folder.resolve("my-proxy"), "newer");
        assertThat(obtain("artifacts: {kube-proxy: {path: my-proxy}}", PROXY).binary("kube-proxy", "amd64"))
                .map(Binary::path)
                .contains(own);
    }

    @Test
    void allThatItLacksIsNamedAtOnce() throws Exception {
        Supplied got = obtain(
                "kube_version: 1.33.4, artifacts: {cni/bridge: {path: mine}}, preload_images: [other.tar]",
                KUBELET,
                BRIDGE,
                new ArtifactRequest("kubelet", "arm64", ""),
                new ArtifactRequest("flanneld", "amd64", ""),
                new ArtifactRequest("etcd", "amd64", ""));

        assertThat(got.findings()).allMatch(finding -> finding.id().equals("bundle-lacks") && finding.blocks());
        assertThat(got.findings())
                .extracting(finding -> finding.evidence().substring((bundle + ": ").length()))
                .containsExactly(
                        "kube_version is 1.33.4, and it holds 1.34.3 of kubelet",
                        "the inventory has \"path mine\", and the bundle the usual cni/bridge",
                        "it was made for amd64, and arm64 hosts need kubelet",
                        "for amd64 it does not hold flanneld",
                        "for amd64 it does not hold etcd",
                        "neither it nor this machine has " + folder.resolve("other.tar"));
        assertThat(got.binary("cni/bridge", "amd64")).isEmpty();
    }

    @Test
    void theCacheIsFilledOnceAndMendedWhenItChanges() throws IOException {
        Path copy = open().folder();
        Object kept = Files.getAttribute(copy.resolve("linux-amd64/kube-proxy"), "fileKey");
        Files.writeString(copy.resolve("linux-amd64/kubelet"), "changed since");
        Files.delete(copy.resolve("linux-amd64/cni/bridge"));

        assertThat(open().folder()).isEqualTo(copy);

        assertThat(copy.resolve("linux-amd64/kubelet")).hasContent("kubelet");
        assertThat(copy.resolve("linux-amd64/cni/bridge")).hasContent("bridge");
        assertThat(Files.getAttribute(copy.resolve("linux-amd64/kube-proxy"), "fileKey"))
                .isEqualTo(kept);
    }

    @Test
    void severalRunsMayUnpackItAtOnce() {
        List<CompletableFuture<Bundle>> runs = Stream.generate(
                        () -> CompletableFuture.supplyAsync(this::open, task -> new Thread(task).start()))
                .limit(6)
                .toList();
        runs.forEach(run ->
                assertThat(run.join().folder().resolve("linux-amd64/kubelet")).hasContent("kubelet"));
        assertThat(folder.resolve("cache/bundles").toFile().list()).hasSize(1);
    }

    @Test
    void aCutOrAChangedByteIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(bundle);
        for (int at = 10; at < whole.length; at += 40) {
            Files.write(bundle, Arrays.copyOf(whole, at));
            refused("bundle-damaged", "ends after " + at + " bytes");
            byte[] changed = whole.clone();
            changed[at] ^= 0x10;
            Files.write(bundle, changed);
            assertThatThrownBy(this::open).hasMessageStartingWith("bundle-damaged");
        }
    }

    @Test
    void entriesAreHeldToTheManifest() throws IOException {
        byte[] original = Files.readAllBytes(bundle);
        Map<String, Consumer<Map<String, byte[]>>> faults = Map.of(
                "has the sha256", entries -> entries.put("linux-amd64/kubelet", "KUBELET".getBytes(UTF_8)),
                "its manifest says 7", entries -> entries.put("linux-amd64/kubelet", new byte[8]),
                "it lacks preload/app.tar", entries -> entries.remove("preload/app.tar"),
                "does not list", entries -> entries.put("extra", new byte[1]),
                "is not JSON", entries -> entries.put("bundle.json", "{".getBytes(UTF_8)));
        for (var fault : faults.entrySet()) {
            Files.write(bundle, original);
            repack(fault.getValue());
            refused("bundle-damaged", fault.getKey());
        }
    }

    @Test
    void aNewerFormatAndOtherFilesAreToldApart() throws IOException {
        repack(entries -> entries.put("bundle.json", "{\"format\": 2}".getBytes(UTF_8)));
        refused("bundle-format", "has format 2; this release reads up to 1");
        repack(entries -> entries.remove("bundle.json"));
        refused("bundle-format", "its first entry is linux-amd64/kubelet");
        Files.writeString(bundle, "<html>");
        refused("bundle-format", "<html>");
    }

    @Test
    void whatIsWrittenOpensElsewhereAndIsTheSameEachTime() throws Exception {
        Path stored = open().folder();
        for (String name : List.of("a", "b")) {
            Files.createDirectory(folder.resolve(name));
        }
        List<Path> preloads = List.of(
                Files.copy(stored.resolve("preload/app.tar"), folder.resolve("a/x.tar")),
                Files.copy(stored.resolve("linux-amd64/images/pause.tar"), folder.resolve("b/x.tar")));
        Files.writeString(folder.resolve("a/mine"), "mine");
        bundle = folder.resolve("new.bundle");
        Cluster cluster = cluster(stored, "artifacts: {kubelet: {path: a/mine}}");
        BundleWriter writer = new BundleWriter(
                cluster, List.of(KUBELET, BRIDGE, PAUSE), preloads, Artifacts.of(cluster, folder.resolve("cache")));

        assertThat(writer.write(bundle)).isEqualTo(writer.write(bundle));

        Supplied got = obtain(
                "artifacts: {kubelet: {path: moved/mine}}, preload_images: [moved/a/x.tar, moved/b/x.tar]",
                KUBELET,
                BRIDGE,
                PAUSE);
        assertThat(got.findings()).isEmpty();
        assertThat(got.binary("kubelet", "amd64").orElseThrow().path()).hasContent("mine");
        assertThat(got.archive(folder.resolve("moved/b/x.tar")).references())
                .containsExactly("registry.example/pause:3.10");

        byte[] before = Files.readAllBytes(bundle);
        Files.writeString(folder.resolve("a/mine"), "MINE");
        assertThatThrownBy(() -> writer.write(bundle)).hasMessageStartingWith("bundle-unwritable");
        assertThat(bundle).hasBinaryContent(before);
        assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("."));
    }

    @Test
    void entriesWithAUrlOrABuildAreServedUntilTheyChange() throws Exception {
        String entries = "artifacts: {kubelet: {url: 'https://me:secret@mirror.invalid/k', sha256: '%s'},"
                + " kube-proxy: {build: {module: mirror.invalid/proxy, version: %s}}}";
        String packed = entries.formatted("a".repeat(64), "v1.0.0");
        Cluster cluster = cluster(open().folder(), packed);
        new BundleWriter(cluster, List.of(KUBELET, PROXY), List.of(), Artifacts.of(cluster, folder.resolve("cache")))
                .write(bundle);

        assertThat(obtain(packed, KUBELET, PROXY).findings()).isEmpty();
        assertThat(open().manifest().text()).doesNotContain("secret");
        assertThat(obtain(entries.formatted("b".repeat(64), "v1.0.1"), KUBELET, PROXY)
                        .findings())
                .extracting(Finding::message)
                .containsExactly(
                        "the bundle lacks what artifacts.kubelet names",
                        "the bundle lacks what artifacts.kube-proxy names");
    }

    @Test
    void onlyABundleIsReplaced() throws IOException {
        BundleWriter.checkTarget(bundle);
        Path inventory = Files.writeString(folder.resolve("hosts.yaml"), "all:");
        for (Path target : List.of(inventory, folder, folder.resolve("absent/new.bundle"))) {
            assertThatThrownBy(() -> BundleWriter.checkTarget(target)).hasMessageStartingWith("bundle-unwritable");
        }
    }

    @Test
    void filesThatCouldNotServeAreFoundBeforePacking() throws IOException {
        Cluster cluster = cluster(open().folder(), "artifacts: {kubelet: {sha256: '" + "a".repeat(64) + "'}}");
        Path top = Files.createDirectory(cluster.artifactsDir().resolve("images"));
        Files.copy(top.resolveSibling("linux-amd64/images/pause.tar"), top.resolve("pause.tar"));

        assertThat(BundleFit.judge(
                        cluster,
                        List.of(KUBELET, new ArtifactRequest("pause", "arm64", "")),
                        Artifacts.of(cluster, folder.resolve("cache"))))
                .extracting(Finding::id)
                .containsExactly("binary-checksum", "binary-format", "binary-arch");
    }

    private Bundle open() {
        return Bundle.open(bundle, folder.resolve("cache"));
    }

    private void refused(String id, String evidence) {
        assertThatThrownBy(this::open).isInstanceOfSatisfying(Failure.class, failure -> {
            assertThat(failure.findings().get(0).id())
                    .as("%s", failure.findings())
                    .isEqualTo(id);
            assertThat(failure.findings().get(0).evidence()).contains(evidence);
        });
        assertThat(folder.resolve("cache/bundles")).isEmptyDirectory();
    }

    private Supplied obtain(String variables, ArtifactRequest... wants) throws IOException, InterruptedException {
        BundledSource source = BundledSource.of(cluster(bundle, variables), folder.resolve("cache"))
                .orElseThrow();
        return Supplied.obtain(source.artifacts(), List.of(source), List.of(wants), progress -> {});
    }

    private Cluster cluster(Path artifacts, String variables) throws IOException {
        Path inventory = Files.writeString(folder.resolve("hosts.yaml"), """
                all:
                  vars: {artifacts_dir: "%s", %s}
                  children:
                    kube_control_plane: {hosts: {node1: }}
                    kube_node: {hosts: {node1: }}
                """.formatted(artifacts, variables));
        ClusterReading reading =
                ClusterReader.read(Inventory.read(List.of(inventory), List.of()), new Defaults(null, null, null, null));
        assertThat(reading.findings()).noneMatch(Finding::blocks);
        return reading.cluster();
    }

    private void repack(Consumer<Map<String, byte[]>> edit) throws IOException {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        new Unpacker(bundle).visit((entry, content) -> entries.put(entry.name(), content.readAllBytes()));
        edit.accept(entries);
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(Files.newOutputStream(bundle))) {
            for (var entry : entries.entrySet()) {
                TarArchiveEntry header = new TarArchiveEntry(entry.getKey());
                header.setSize(entry.getValue().length);
                tar.putArchiveEntry(header);
                tar.write(entry.getValue());
                tar.closeArchiveEntry();
            }
        }
    }
}
