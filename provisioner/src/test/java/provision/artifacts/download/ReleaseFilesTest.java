package provision.artifacts.download;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.AsInstalled;
import provision.artifacts.Binary;
import provision.artifacts.Holdings;
import provision.artifacts.Release;
import provision.artifacts.Releases;
import provision.artifacts.Supplied;
import provision.artifacts.Supply;

class ReleaseFilesTest extends DownloadBench {
    private static final ArtifactRequest CONTAINERD = new ArtifactRequest("containerd", "arm64", "1.7.99");
    private static final ArtifactRequest CTR = new ArtifactRequest("ctr", "arm64", "1.7.99");

    @Test
    void everyDefaultFileIsPinned() {
        Releases releases = Releases.builtIn();
        for (Release release : releases.all()) {
            for (String version : releases.known(release)) {
                // Helm is held to the checksum file that is published beside it.
                for (String name : release.urls().isEmpty() || release.name().equals("helm")
                        ? Set.<String>of()
                        : release.holds().keySet()) {
                    for (String arch : List.of("amd64", "arm64")) {
                        assertThat(release.urls())
                                .as(name + version + arch)
                                .anyMatch(url -> releases.pins()
                                        .containsKey(Release.fill(url, new ArtifactRequest(name, arch, version))));
                    }
                }
            }
        }
    }

    @Test
    void aPinOutranksTheServersOwnSum() throws Exception {
        String path = PATH.replace("1.34.99", "1.34.3");
        server.files.putAll(Map.of(path, PROGRAM, path + ".sha256", bytes(DigestUtils.sha256Hex(PROGRAM))));
        ArtifactRequest pinned = new ArtifactRequest("kubelet", "amd64", "1.34.3");
        assertThat(refused("download-checksum", pinned).evidence()).contains("which provision pins");
        variables.add("artifacts: {kubelet: {sha256: " + DigestUtils.sha256Hex(PROGRAM) + "}}");
        assertThat(delivered(pinned)).hasBinaryContent(PROGRAM);
    }

    @Test
    void anotherVersionNeedsThePublishedSum() throws Exception {
        refused("download-not-found", new ArtifactRequest("kubelet", "amd64", "1.34.98"));
        refused("download-unverifiable", KUBELET);
        server.files.put(PATH + ".sha256", bytes("<html>"));
        refused("download-unverifiable", KUBELET);
        server.files.put(PATH + ".sha256", bytes("a".repeat(64)));
        refused("download-checksum", KUBELET);
        server.files.put(PATH + ".sha256", bytes(DigestUtils.sha256Hex(PROGRAM)));
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
    }

    @Test
    void kubespraysUrlsLeadToAFlatMirror() throws Exception {
        byte[] archive = tarGz("bin/containerd", "daemon");
        server.files.putAll(Map.of(
                "/k8s/v1.34.99/kube-proxy",
                PROGRAM,
                "/k8s/v1.34.99/kube-proxy.sha256",
                bytes(DigestUtils.sha256Hex(PROGRAM)),
                "/containerd-1.7.99-linux-arm64.tar.gz",
                archive,
                "/containerd-1.7.99-linux-arm64.tar.gz.sha256sum",
                bytes(DigestUtils.sha256Hex(archive))));
        variables.addAll(
                List.of(
                        "files_repo: " + server.url(),
                        "kubelet_download_url: '{{ files_repo }}/k8s/v{{ kube_version }}/kubelet'",
                        "containerd_download_url: '{{ files_repo }}/containerd-{{ containerd_version }}-linux-{{ image_arch }}.tar.gz'"));

        assertThat(delivered(new ArtifactRequest("kube-proxy", "amd64", "1.34.99")))
                .hasBinaryContent(PROGRAM);
        assertThat(delivered(CONTAINERD)).hasContent("daemon");
    }

    @Test
    void aSignedListGivesTheSumOfTheRightFile() throws Exception {
        String base = "/opencontainers/runc/releases/download/v1.2.99/runc.";
        server.files.put(base + "arm64", PROGRAM);
        server.files.put(
                base + "sha256sum",
                bytes("-----BEGIN PGP SIGNED MESSAGE-----\n\n" + "a".repeat(64) + "  runc.amd64\n"
                        + DigestUtils.sha256Hex(PROGRAM) + "  runc.arm64\n"));
        assertThat(delivered(new ArtifactRequest("runc", "arm64", "1.2.99"))).hasBinaryContent(PROGRAM);
    }

    @Test
    void oneArchiveServesItsBinariesEvenWithoutAStaticBuild() throws Exception {
        String path = publish(tarGz("bin/containerd", "daemon", "bin/ctr", "client"));
        Supply supply = obtain(CONTAINERD, CTR);
        assertThat(supply.files().get(CONTAINERD)).hasContent("daemon");
        assertThat(supply.files().get(CTR)).hasContent("client");
        assertThat(server.requests).containsOnlyOnce(path);
    }

    @Test
    void anArchiveThatIsCutShortOrLacksABinaryYieldsNothing() throws Exception {
        byte[] archive = tarGz("bin/containerd", "daemon");
        publish(archive);
        assertThat(refused("download-content", CONTAINERD, CTR).evidence()).contains("has no bin/ctr");
        publish(Arrays.copyOf(archive, archive.length / 2));
        refused("archive-truncated", CONTAINERD);
    }

    @Test
    void aLinkedArchiveServesTheRestOfItsRelease() throws Exception {
        byte[] archive = tarGz("any/etcd", "server", "any/etcdctl", "client");
        server.files.put("/e.tgz", archive);
        variables.add("artifacts: {etcd: {url: \"" + server.url() + "/e.tgz\", sha256: "
                + DigestUtils.sha256Hex(archive) + "}}");
        ArtifactRequest etcd = new ArtifactRequest("etcd", "amd64", "3.5.16");
        ArtifactRequest etcdctl = new ArtifactRequest("etcdctl", "amd64", "3.5.16");
        Supply supply = obtain(etcd, etcdctl);
        assertThat(supply.files().get(etcd)).hasContent("server");
        assertThat(supply.files().get(etcdctl)).hasContent("client");
        assertThat(supply.released()).isEmpty();
        assertThat(server.requests).containsExactly("/e.tgz");
    }

    @Test
    void withArtifactsDirOnlyLinksAreDownloaded() throws Exception {
        variables.add("artifacts_dir: " + folder);
        variables.add("artifacts: {kubelet: {url: \"" + server.url() + PATH + "\", sha256: "
                + DigestUtils.sha256Hex(PROGRAM) + "}}");
        assertThat(downloader().takes(KUBELET)).isTrue();
        assertThat(downloader().takes(CTR)).isFalse();
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
    }

    @Test
    void whatCannotWorkIsRefusedWithoutARequest() throws Exception {
        refused(
                "version-unsupported",
                new ArtifactRequest("kubelet", "amd64", "1.29.4"),
                new ArtifactRequest("kubectl", "amd64", "1.29.4"));
        refused("version-incomplete", new ArtifactRequest("kubelet", "amd64", "1.99"));
        refused("artifact-missing", new ArtifactRequest("kubelet", "riscv64", "1.34.3"));
        assertThat(server.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        ",,1.36.3",
        ",1.31.2,1.31.2",
        "1.30,,1.30.14",
        "1.30,1.30.3,1.30.3",
        "1.30,1.31.4,1.30.14",
        "1.32.1,1.32.0,1.32.1"
    })
    void theInventoryDecidesAndThenTheCluster(String asked, String running, String chosen) {
        Releases releases = Releases.builtIn();
        assertThat(releases.version(releases.holding("kubelet").orElseThrow(), asked, running))
                .isEqualTo(chosen);
    }

    @Test
    void hostsSayWhatTheClusterRuns() {
        String sum = "a".repeat(64);
        Holdings noted = Holdings.parse(
                "receipt kubelet 1.31.4 " + sum + "\nsum kubelet " + sum + "\nreceipt etcd 3.5.1 " + sum
                        + "\nsum etcd other\nsays etcd etcd Version: 3.5.9 Git SHA: 1\nimage registry.k8s.io/pause:3.9\nimage example.test/coredns:1\n");
        Holdings swapped = Holdings.parse(
                "says kubelet Kubernetes v1.31.9\nsays cni/flannel CNI Plugin flannel version v1.6.0-flannel1 (linux/amd64)\n");
        Function<String, Optional<String>> running = name ->
                Holdings.running(Releases.builtIn().holding(name).orElseThrow(), List.of(noted, swapped), any -> true);
        assertThat(running.apply("kubectl")).contains("1.31.4");
        assertThat(running.apply("etcd")).contains("3.5.9");
        assertThat(running.apply("cni/flannel")).contains("1.6.0-flannel1");
        assertThat(running.apply("pause")).contains("3.9");
        assertThat(running.apply("coredns")).isEmpty();
    }

    @Test
    void aReceiptStandsInOnlyForItsOwnVersion() throws Exception {
        ArtifactRequest etcd = new ArtifactRequest("etcd", "amd64", "3.5.16");
        Artifacts empty = Supplied.obtain(
                Artifacts.of(cluster(), folder),
                List.of(Downloader.offline(cluster(), folder)),
                List.of(KUBELET, etcd),
                progress::add);
        Holdings host = Holdings.parse(
                "receipt kubelet 1.34.99 " + "a".repeat(64) + "\nreceipt etcd 3.5.1 " + "b".repeat(64) + "\n");
        Artifacts known = new AsInstalled(empty, Releases.builtIn(), Map.of("amd64", List.of(host)));
        assertThat(known.binary("kubelet", "amd64").map(Binary::sha256)).contains("a".repeat(64));
        assertThat(known.binary("etcd", "amd64")).isEmpty();
    }

    @Test
    void theLongestMirrorPrefixWinsAtASlash() {
        Mirrors mirrors = new Mirrors(Map.of(
                "docker.io",
                URI.create("https://a.test"),
                "docker.io/flannel",
                URI.create("https://b.test/cache"),
                "dl.k8s",
                URI.create("https://c.test")));
        assertThat(mirrors.repository("docker.io/flannel/flannel")).hasToString("https://b.test/v2/cache/flannel/");
        assertThat(mirrors.repository("docker.io/library/busybox")).hasToString("https://a.test/v2/library/busybox/");
        assertThat(mirrors.file(URI.create("https://dl.k8s.io/x"))).hasHost("dl.k8s.io");
        assertThat(new Mirrors(Map.of()).repository("docker.io/library/busybox"))
                .hasHost("registry-1.docker.io");
    }

    private String publish(byte[] archive) {
        String name = "containerd-1.7.99-linux-arm64.tar.gz";
        String path = "/containerd/containerd/releases/download/v1.7.99/" + name;
        server.files.putAll(
                Map.of(path, archive, path + ".sha256sum", bytes(DigestUtils.sha256Hex(archive) + "  " + name + "\n")));
        return path;
    }
}
