package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.testing.LabArtifacts;

/** From an empty cache to a running cluster: once through a mirror of upstream, and once from a bundle made of that. */
@Tag("slow")
class DownloadAndBundleIT {
    @TempDir
    Path folder;

    private final Map<String, Object> variables = new LinkedHashMap<>();

    @Test
    void aClusterComesUpFromDownloadsAndAnotherFromTheirBundle() throws IOException {
        Path bundle = folder.resolve("cluster.bundle");
        try (Lab lab = Lab.start(1);
                UpstreamMirror upstream = new UpstreamMirror(Files.createDirectory(folder.resolve("served")))) {
            publish(upstream, lab);
            LabInventory online = inventory(lab, upstream, "online");
            aPinnedVersionWithOtherBytesIsRefused(lab, upstream);

            assertThat(online.provision("up").succeeded().alarms()).isEmpty();

            works(lab, online);
            assertThat(upstream.requests())
                    .contains("200 /token", "401 /v2/k8s/pause/manifests/3.10.2", "200 /v2/k8s/pause/manifests/3.10.2");
            int requests = upstream.requests().size();
            online.provision("bundle", bundle.toString())
                    .succeeded()
                    .found("bundle-written", null, UpstreamMirror.sha256(bundle));
            assertThat(upstream.requests()).as("the cache has it all").hasSize(requests);
            aTagThatHasMovedIsRefused(lab, upstream);
        }
        Files.delete(folder.resolve("patched-kube-proxy"));
        Files.delete(folder.resolve("app.tar"));
        variables.put("artifacts_dir", bundle.toString());
        try (Lab lab = Lab.start(1);
                UpstreamMirror witness = new UpstreamMirror(folder)) {
            LabInventory offline = inventory(lab, witness, "offline");
            LabInventory other = inventory(lab, witness, "offline").set("kube_version", "1.99.0");

            // Both unpack into the same empty cache.
            CompletableFuture<Run> lacking =
                    CompletableFuture.supplyAsync(() -> other.provision("fetch", "--arch=amd64,arm64"));
            assertThat(offline.provision("up").succeeded().alarms()).isEmpty();

            works(lab, offline);
            lacking.join().exited(3).found("bundle-lacks", null, "arm64 hosts need");
            other.provision("preflight").exited(3).found("bundle-lacks", null, "kube_version is 1.99.0", "kubelet");
            try (FileChannel file = FileChannel.open(bundle, StandardOpenOption.WRITE)) {
                file.truncate(file.size() / 20);
            }
            assertThat(offline.provision("up").exited(3).alarms())
                    .extracting(Run.FindingEvent::id)
                    .containsExactly("bundle-damaged");
            assertThat(witness.requests()).isEmpty();
        }
    }

    private void publish(UpstreamMirror upstream, Lab lab) throws IOException {
        upstream.from(lab.artifacts()).publish(UpstreamMirror.defaults());
        upstream.publishCrictl();
        Path proxy = Files.createSymbolicLink(
                folder.resolve("patched-kube-proxy"), lab.artifacts().resolve("kube-proxy"));
        Path app = Files.copy(lab.artifacts().resolve("images/busybox.tar"), folder.resolve("app.tar"));
        variables.put("artifacts", Map.of("kube-proxy", Map.of("path", proxy.toString())));
        variables.put("preload_images", List.of(app.toString()));
        variables.put("download_checksums", upstream.checksums());
    }

    private void aPinnedVersionWithOtherBytesIsRefused(Lab lab, UpstreamMirror upstream) {
        Map<String, String> sums = upstream.checksums();
        sums.keySet().removeIf(file -> file.contains("etcd-io"));
        Run run = inventory(lab, upstream, "online")
                .set("download_checksums", sums)
                .provision("up")
                .exited(3);
        assertThat(run.alarms()).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo("download-checksum");
            assertThat(finding.evidence()).contains("etcd-v" + LabArtifacts.defaultVersion("etcd"));
        });
        assertThat(lab.host("node1").run("ls /usr/local/bin")).doesNotContain("etcd", "kube");
    }

    /** As a colleague with an empty cache meets it, who then follows the advice to keep the cluster's image. */
    private void aTagThatHasMovedIsRefused(Lab lab, UpstreamMirror upstream) throws IOException {
        String image = "docker.io/library/busybox:" + LabArtifacts.defaultVersion("busybox");
        upstream.image(image, "pause", "");
        LabInventory colleague = inventory(lab, upstream, "colleague");
        Run refused = colleague.provision("up").exited(3).found("image-moved", null, "the cluster has sha256:");

        Map<String, String> sums = upstream.checksums();
        sums.put(image, refused.findings("image-moved").get(0).fix().replaceFirst("(?s).*?(sha256:\\w+).*", "$1"));
        assertThat(colleague
                        .set("download_checksums", sums)
                        .provision("up")
                        .succeeded()
                        .stagesThatWere("changed"))
                .noneMatch(stage -> stage.matches(".*:(binaries|runtime)"));
    }

    /** The pod's image is the preloaded one; its sandbox and the name that it looks up need the pulled ones. */
    private static void works(Lab lab, LabInventory inventory) throws IOException {
        assertThat(lab.host("node1").run("crictl images")).contains("pause");
        Kubectl kubectl = inventory.kubectl();
        kubectl.awaitReadyNodes("node1");
        kubectl.serve("web", "node1");
        kubectl.awaitPage("web", "web");
        assertThat(kubectl.run("get", "pods", "-n", "kube-system", "-o", "jsonpath={..image}"))
                .contains("registry.k8s.io/coredns/coredns:v" + LabArtifacts.defaultVersion("coredns"));
        assertThat(lab.host("node1").run("sha256sum /usr/local/bin/kube-proxy"))
                .startsWith(UpstreamMirror.sha256(lab.artifacts().resolve("kube-proxy")));
    }

    private LabInventory inventory(Lab lab, UpstreamMirror upstream, String cache) {
        LabInventory inventory = upstream.serving(lab.inventory(), folder.resolve(cache));
        variables.forEach(inventory::set);
        return inventory;
    }
}
