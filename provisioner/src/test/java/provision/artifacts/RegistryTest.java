package provision.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.testing.FileServer;

class RegistryTest extends DownloadBench {
    private static final Want PAUSE = new Want("pause", "arm64", "3.10.1");
    private static final Want FLANNELD = new Want("flanneld", "arm64", "0.28.4");
    private static final String OCI = "application/vnd.oci.image.manifest.v1+json";

    @ParameterizedTest
    @CsvSource({OCI, "application/vnd.docker.distribution.manifest.v2+json"})
    void anImageBecomesTheSameArchiveEveryTime(String type) throws Exception {
        byte[] layer = tarGz("pause", "sleep");
        list("pause", "3.10.1", manifest("pause", type, "arm64", layer, layer));
        Image image = Artifacts.of(cluster(), folder).archive(delivered(PAUSE));
        assertThat(image.references()).containsExactly("registry.k8s.io/pause:3.10.1");
        assertThat(image.arch()).contains("arm64");
        String sum = image.sha256();
        Files.delete(image.path());
        assertThat(Store.sha256(delivered(PAUSE))).isEqualTo(sum);
    }

    @Test
    void aTokenIsFetchedAndRenewedWhenItExpires() throws Exception {
        list("pause", "3.10.1", manifest("pause", OCI, "arm64", tarGz("pause", "sleep")));
        List<String> queries = new CopyOnWriteArrayList<>();
        server.usual = exchange -> {
            String path = exchange.getRequestURI().getPath();
            String needed = path.contains("/blobs/") ? "Bearer t2" : "Bearer t1";
            if (path.equals("/token")) {
                queries.add(exchange.getRequestURI().getQuery());
                server.files.put(path, bytes("{\"token\":\"t" + queries.size() + "\"}"));
                server.serve(exchange);
            } else if (needed.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                server.serve(exchange);
            } else {
                FileServer.status(
                                401, "WWW-Authenticate", "Bearer realm=\"" + server.url() + "/token\",service=\"here\"")
                        .handle(exchange);
            }
        };
        assertThat(delivered(PAUSE)).isNotEmptyFile();
        assertThat(queries).hasSize(2).containsOnly("service=here&scope=repository:pause:pull");
    }

    @Test
    void flanneldComesFromTheTopmostLayerThatHasIt() throws Exception {
        String repository = "flannel/flannel";
        list(
                repository,
                "v0.28.4",
                manifest(
                        repository, OCI, "arm64", tarGz("opt/bin/flanneld", "old"), tarGz("opt/bin/.wh.flanneld", "")));
        assertThat(refused("download-content", FLANNELD).evidence()).contains("has no /opt/bin/flanneld");
        list(
                repository,
                "v0.28.4",
                manifest(
                        repository,
                        OCI,
                        "arm64",
                        tarGz("opt/bin/flanneld", "old"),
                        tarGz("./opt/bin/flanneld", "new"),
                        tarGz("etc/motd", "")));
        assertThat(delivered(FLANNELD)).hasContent("new").isExecutable();
    }

    @Test
    void everyPartIsHeldToItsDigest() throws Exception {
        byte[] layer = tarGz("pause", "sleep");
        byte[] manifest = manifest("pause", OCI, "arm64", layer);
        list("pause", "3.10.1", manifest);
        String blob = "/v2/pause/blobs/sha256:" + Store.sha256(layer);
        server.files.put(blob, new byte[layer.length]);
        assertThat(refused("download-checksum", PAUSE).evidence()).contains("manifest gives");
        server.files.put(blob, new byte[layer.length + 1]);
        assertThat(refused("download-content", PAUSE).evidence()).contains("is larger than");
        server.files.put("/v2/pause/manifests/sha256:" + Store.sha256(manifest), bytes("{}"));
        assertThat(refused("download-checksum", PAUSE).evidence()).contains("index gives");
        variables.add("download_checksums: {\"registry.k8s.io/pause:3.10.1\": " + "a".repeat(64) + "}");
        assertThat(refused("download-checksum", PAUSE).evidence()).contains("download_checksums");
    }

    @Test
    void whatIsNoImageForTheHostIsNamed() throws Exception {
        String tag = "/v2/pause/manifests/3.10.1";
        refused("download-not-found", PAUSE);
        server.files.put(tag, bytes("<html>"));
        assertThat(refused("download-content", PAUSE).evidence()).contains("not JSON");
        server.files.put(tag, manifest("pause", OCI, "amd64", tarGz("pause", "sleep")));
        assertThat(refused("download-content", PAUSE).evidence()).contains("is for amd64, not arm64");
        server.files.put(tag, bytes("{\"config\":{\"digest\":\"md5:1\"},\"layers\":[]}"));
        assertThat(refused("download-content", PAUSE).evidence()).contains("without a sha256 digest");
    }

    private byte[] manifest(String repository, String type, String arch, byte[]... layers) {
        Function<byte[], String> blob = content -> {
            server.files.put("/v2/" + repository + "/blobs/sha256:" + Store.sha256(content), content);
            return "{\"digest\":\"sha256:" + Store.sha256(content) + "\",\"size\":" + content.length + "}";
        };
        return bytes(
                "{\"mediaType\":\"" + type + "\",\"config\":" + blob.apply(bytes("{\"architecture\":\"" + arch + "\"}"))
                        + Stream.of(layers).map(blob).collect(Collectors.joining(",", ",\"layers\":[", "]}")));
    }

    private void list(String repository, String tag, byte[] manifest) {
        String entry = "{\"digest\":\"sha256:%s\",\"platform\":{\"os\":\"%s\",\"architecture\":\"arm64\"}}";
        server.files.put("/v2/" + repository + "/manifests/sha256:" + Store.sha256(manifest), manifest);
        server.files.put(
                "/v2/" + repository + "/manifests/" + tag,
                bytes("{\"manifests\":[" + entry.formatted("0".repeat(64), "windows") + ","
                        + entry.formatted(Store.sha256(manifest), "linux") + "]}"));
    }
}
