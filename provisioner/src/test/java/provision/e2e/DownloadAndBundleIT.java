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

/** From an empty cache to a running cluster: once through a mirror of upstream, and once from a bundle made of that. */
@Tag("slow")
class DownloadAndBundleIT {
    /**
     * The lab's builds are not upstream's, so they cannot have the pinned sums. A vendor's suffix gives versions
     * without a pin, which are held to the checksum files beside them.
     */
    private static final String VENDOR = "-lab.1";

    @TempDir
    Path folder;

    private final Map<String, Object> variables = new LinkedHashMap<>();

    @Test
    void aClusterComesUpFromDownloadsAndAnotherFromTheirBundle() throws IOException {
        Path bundle = folder.resolve("cluster.bundle");
        try (Lab lab = Lab.start(1);
                UpstreamMirror upstream =
                        new UpstreamMirror(lab.artifacts(), Files.createDirectory(folder.resolve("served")))) {
            publish(upstream, lab);
            LabInventory online = inventory(lab, upstream.url(), "online");
            aPinnedVersionWithOtherBytesIsRefused(lab, upstream);

            assertThat(online.provision("up").succeeded().alarms()).isEmpty();

            works(lab, online);
            assertThat(upstream.requests())
                    .contains("200 /token", "401 /v2/k8s/pause/manifests/3.10.1", "200 /v2/k8s/pause/manifests/3.10.1");
            int requests = upstream.requests().size();
            online.provision("bundle", bundle.toString())
                    .succeeded()
                    .found("bundle-written", null, UpstreamMirror.sha256(bundle));
            assertThat(upstream.requests()).as("the cache has it all").hasSize(requests);
        }
        Files.delete(folder.resolve("patched-kube-proxy"));
        Files.delete(folder.resolve("app.tar"));
        variables.put("artifacts_dir", bundle.toString());
        try (Lab lab = Lab.start(1);
                UpstreamMirror witness = new UpstreamMirror(lab.artifacts(), folder)) {
            variables.put("download_mirrors", witness.mirrors());
            LabInventory offline = inventory(lab, witness.url(), "offline");
            LabInventory other = inventory(lab, witness.url(), "offline")
                    .set("kube_network_plugin", "flannel")
                    .set("kube_version", "1.99.0");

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
        String kubernetes = Completed.run(
                        List.of(lab.artifacts().resolve("kubelet").toString(), "--version"))
                .output()
                .replaceFirst(".* v([\\d.]+).*", "$1");
        upstream.kubernetes(version("kube_version", kubernetes + VENDOR));
        upstream.etcd(version("etcd_version", "3.5.16" + VENDOR));
        upstream.containerd(version("containerd_version", "1.7.24" + VENDOR));
        upstream.runc(version("runc_version", "1.1.5"));
        upstream.cniPlugins(version("cni_version", "1.1.1"));
        upstream.image("pause", "k8s/pause", version("pod_infra_version", "3.10.1"));
        upstream.image("coredns", "k8s/coredns/coredns", "v" + version("coredns_version", "1.8.4"));
        upstream.image("busybox", "hub/library/busybox", version("busybox_version", "1.37.0"));
        Path proxy = Files.createSymbolicLink(
                folder.resolve("patched-kube-proxy"), lab.artifacts().resolve("kube-proxy"));
        Path app = Files.copy(lab.artifacts().resolve("images/busybox.tar"), folder.resolve("app.tar"));
        variables.put("artifacts", Map.of("kube-proxy", Map.of("path", proxy.toString())));
        variables.put("preload_images", List.of(app.toString()));
        variables.put("download_mirrors", upstream.mirrors());
        variables.put("kube_network_plugin", "routes");
    }

    private void aPinnedVersionWithOtherBytesIsRefused(Lab lab, UpstreamMirror upstream) throws IOException {
        upstream.etcd("3.5.16");
        Run run = inventory(lab, upstream.url(), "online")
                .set("etcd_version", "3.5.16")
                .provision("up")
                .exited(3);

        assertThat(run.alarms()).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo("download-checksum");
            assertThat(finding.message() + finding.evidence()).contains("etcd-v3.5.16-linux-amd64.tar.gz");
        });
        assertThat(lab.host("node1").run("ls /usr/local/bin")).doesNotContain("etcd", "kube");
    }

    /** The pod's image is the preloaded one; its sandbox and the name that it looks up need the pulled ones. */
    private static void works(Lab lab, LabInventory inventory) throws IOException {
        Kubectl kubectl = inventory.kubectl();
        kubectl.awaitReadyNodes("node1");
        kubectl.serve("web", "node1");
        kubectl.awaitPage("web", "web");
        assertThat(kubectl.run("get", "pods", "-n", "kube-system", "-o", "jsonpath={..image}"))
                .contains("registry.k8s.io/coredns/coredns:v1.8.4");
        assertThat(lab.host("node1").run("sha256sum /usr/local/bin/kube-proxy"))
                .startsWith(UpstreamMirror.sha256(lab.artifacts().resolve("kube-proxy")));
    }

    private String version(String variable, String version) {
        variables.put(variable, version);
        return version;
    }

    /** The proxy tunnels nothing, so that an address that escapes the mirrors fails on this machine. */
    private LabInventory inventory(Lab lab, String proxy, String cache) {
        LabInventory inventory = lab.inventory()
                .unset("artifacts_dir")
                .environment("XDG_CACHE_HOME", folder.resolve(cache).toString());
        List.of("HTTPS_PROXY", "https_proxy").forEach(name -> inventory.environment(name, proxy));
        List.of("NO_PROXY", "no_proxy").forEach(name -> inventory.environment(name, "127.0.0.1"));
        variables.forEach(inventory::set);
        return inventory;
    }
}
