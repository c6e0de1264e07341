package provision.artifacts.download;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.Image;
import provision.testing.FileServer;

class RegistryTest extends DownloadBench {
    private static final ArtifactRequest PAUSE = new ArtifactRequest("pause", "arm64", "3.10.1");
    private static final ArtifactRequest FLANNELD = new ArtifactRequest("flanneld", "arm64", "0.28.4");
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
        assertThat(DigestUtils.sha256Hex(Files.readAllBytes(delivered(PAUSE)))).isEqualTo(sum);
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

    /** Serves the image for a token, which takes this login, or none if it is empty. */
    private void demandToken(String login, String... challenges) throws IOException {
        list("pause", "3.10.1", manifest("pause", OCI, "arm64", tarGz("pause", "sleep")));
        server.files.put("/token", bytes("{\"token\":\"granted\"}"));
        server.usual = exchange -> {
            String given = exchange.getRequestHeaders().getFirst("Authorization");
            String needed = !exchange.getRequestURI().getPath().equals("/token")
                    ? "Bearer granted"
                    : login.isEmpty() ? null : Http.basic(login);
            if (Objects.equals(given, needed)) {
                server.serve(exchange);
                return;
            }
            for (String challenge : challenges) {
                exchange.getResponseHeaders()
                        .add("WWW-Authenticate", challenge.replace("URL", server.url() + "/token"));
            }
            exchange.sendResponseHeaders(401, -1);
        };
    }

    private void dockerConfig(String json) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve(".docker")).resolve("config.json"),
                json.replace('\'', '"').replace("HOST", "127.0.0.1:" + server.port()));
        environment.put("HOME", folder.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Bearer realm=\"URL\"|Basic realm=\"registry\"",
                "Basic realm=\"registry\"|Bearer realm=\"URL\"",
                "Basic realm=\"registry\", Bearer realm=\"URL\",service=\"a, b\"",
                "bearer realm=\"URL\", service=here, Basic realm=\"registry\""
            })
    void theBearerChallengeIsFoundAmongOthers(String headers) throws Exception {
        demandToken("", headers.split("\\|"));
        assertThat(delivered(PAUSE)).isNotEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'auths': {'HOST': {'auth': 'b3BzOnMzY3JldA=='}}}",
                "\uFEFF{'auths': {'https://HOST/v2/': {'username': 'ops', 'password': 's3cret'}}}\r\n",
                "{'auths': {'HOST': {}}, 'credsStore': 'test'}",
                "{'credHelpers': {'HOST': 'test'}, 'credsStore': 'absent'}"
            })
    void theLoginThatDockerStoredIsUsed(String config) throws Exception {
        demandToken("ops:s3cret", "Bearer realm=\"URL\"");
        refused("download-denied", PAUSE);
        Path helper = Files.writeString(folder.resolve("docker-credential-test"), """
                #!/bin/sh
                [ "$1 $(cat)" = "get 127.0.0.1:%d" ] && echo '{"Username":"ops","Secret":"s3cret"}'
                """.formatted(server.port()));
        assertThat(helper.toFile().setExecutable(true)).isTrue();
        environment.put("PATH", folder + ":" + System.getenv("PATH"));
        dockerConfig(config);
        assertThat(delivered(PAUSE)).isNotEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'auths': {'HOST': {'auth': 'b3BzOm9sZA=='}}}", "{'credsStore': 'absent'}", "{'auths"})
    void aLoginThatIsStaleOrUnreadableBarsNoPublicImage(String config) throws Exception {
        demandToken("", "Bearer realm=\"URL\"");
        dockerConfig(config);
        assertThat(delivered(PAUSE)).isNotEmptyFile();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        {'auths': {'HOST': {'auth': 'b3BzOm9sZA=='}}} | was refused
        {'credsStore': 'absent'}                      | docker-credential-absent gave no login
        {'auths': {'HOST': s3cret                     | no login could be read from
        """)
    void whereALoginIsNeededItsFaultIsNamed(String config, String why) throws Exception {
        demandToken("ops:s3cret", "Bearer realm=\"URL\"");
        dockerConfig(config);
        assertThat(refused("download-denied", PAUSE).evidence()).contains(why).doesNotContain("s3cret");
    }

    @Test
    void aStoredLoginGoesOnlyToItsRegistryAndNeverInTheClear() throws IOException {
        dockerConfig("{'auths': {'https://index.docker.io/v1/': {'auth': 'YTpi'}, 'own.invalid': {'auth': 'Yzpk'}}}");
        DockerLogins logins = new DockerLogins(environment, Credentials.NONE);
        assertThat(logins.of(URI.create("https://registry-1.docker.io/v2/"))).contains("a:b");
        assertThat(logins.of(URI.create("https://own.invalid/v2/"))).contains("c:d");
        assertThat(logins.of(URI.create("http://own.invalid/v2/"))).isEmpty();
        assertThat(logins.of(URI.create("https://own.invalid:5000/v2/"))).isEmpty();
    }

    @Test
    void aRegistrysReasonIsShown() throws Exception {
        byte[] body = bytes("{\"errors\":[{\"code\":\"TOOMANYREQUESTS\",\"message\":\"Pull limit\\nreached\"}]}");
        server.usual = exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(429, body.length);
            exchange.getResponseBody().write(body);
        };
        assertThat(refused("download-failed", PAUSE).evidence()).contains("HTTP 429", ": Pull limit reached");
    }

    @Test
    void aPinnedImageIsHeldToItsDigestAndFoundByItOnceTheTagHasMoved() throws Exception {
        ArtifactRequest pinned = new ArtifactRequest("pause", "arm64", "3.10.2");
        list("pause", "3.10.2", manifest("pause", OCI, "arm64", tarGz("pause", "first")));
        assertThat(refused("download-checksum", pinned).evidence()).contains("which provision pins");

        byte[] first = server.files.get("/v2/pause/manifests/3.10.2");
        server.files.put("/v2/pause/manifests/sha256:" + DigestUtils.sha256Hex(first), first);
        list("pause", "3.10.2", manifest("pause", OCI, "arm64", tarGz("pause", "second")));
        variables.add("download_checksums: {\"registry.k8s.io/pause:3.10.2\": " + DigestUtils.sha256Hex(first) + "}");
        assertThat(obtain(pinned).released()).containsEntry(pinned, DigestUtils.sha256Hex(first));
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
        String blob = "/v2/pause/blobs/sha256:" + DigestUtils.sha256Hex(layer);
        server.files.put(blob, new byte[layer.length]);
        assertThat(refused("download-checksum", PAUSE).evidence()).contains("manifest gives");
        server.files.put(blob, new byte[layer.length + 1]);
        assertThat(refused("download-content", PAUSE).evidence()).contains("is larger than");
        server.files.put("/v2/pause/manifests/sha256:" + DigestUtils.sha256Hex(manifest), bytes("{}"));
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
            server.files.put("/v2/" + repository + "/blobs/sha256:" + DigestUtils.sha256Hex(content), content);
            return "{\"digest\":\"sha256:" + DigestUtils.sha256Hex(content) + "\",\"size\":" + content.length + "}";
        };
        return bytes(
                "{\"mediaType\":\"" + type + "\",\"config\":" + blob.apply(bytes("{\"architecture\":\"" + arch + "\"}"))
                        + Stream.of(layers).map(blob).collect(Collectors.joining(",", ",\"layers\":[", "]}")));
    }

    private void list(String repository, String tag, byte[] manifest) {
        String entry = "{\"digest\":\"sha256:%s\",\"platform\":{\"os\":\"%s\",\"architecture\":\"arm64\"}}";
        server.files.put("/v2/" + repository + "/manifests/sha256:" + DigestUtils.sha256Hex(manifest), manifest);
        server.files.put(
                "/v2/" + repository + "/manifests/" + tag,
                bytes("{\"manifests\":[" + entry.formatted("0".repeat(64), "windows") + ","
                        + entry.formatted(DigestUtils.sha256Hex(manifest), "linux") + "]}"));
    }
}
