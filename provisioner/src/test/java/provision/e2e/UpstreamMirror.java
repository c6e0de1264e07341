package provision.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server on loopback with upstream's paths, filled from the lab's binaries and images. Like GitHub it redirects to
 * its files, and like Docker Hub it wants a token for each repository.
 */
final class UpstreamMirror implements AutoCloseable {
    private static final String OCI = "application/vnd.oci.image.";
    private static final Pattern REGISTRY = Pattern.compile("/v2/(.+)/(manifests|blobs)/[^/]+");

    private final ObjectMapper json = new ObjectMapper();
    private final Map<String, Served> paths = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final String secret = UUID.randomUUID().toString();
    private final Path artifacts;
    private final Path store;
    private final HttpServer server;

    private record Served(Path file, String type, String sha256) {}

    UpstreamMirror(Path artifacts, Path store) throws IOException {
        this.artifacts = artifacts;
        this.store = store;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** For {@code download_mirrors}. */
    Map<String, String> mirrors() {
        return Map.of(
                "https://dl.k8s.io", url() + "/dl.k8s.io",
                "https://github.com", url() + "/github.com",
                "registry.k8s.io", url() + "/k8s",
                "docker.io", url() + "/hub");
    }

    /** Each as its status and path. */
    List<String> requests() {
        return List.copyOf(requests);
    }

    void kubernetes(String version) throws IOException {
        for (String name : List.of(
                "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy", "kubectl")) {
            String path = "/dl.k8s.io/release/v" + version + "/bin/linux/amd64/" + name;
            text(path + ".sha256", file(path, artifacts.resolve(name)));
        }
    }

    void etcd(String version) throws IOException {
        String folder = "etcd-v" + version + "-linux-amd64";
        release("etcd-io/etcd", version, folder + ".tar.gz", pack(artifacts, folder, "etcd", "etcdctl"), "SHA256SUMS");
    }

    /** Without the static build, as some releases are. */
    void containerd(String version) throws IOException {
        String name = "containerd-" + version + "-linux-amd64.tar.gz";
        Path archive = pack(artifacts, "bin", "containerd", "containerd-shim-runc-v2", "ctr");
        release("containerd/containerd", version, name, archive, name + ".sha256sum");
    }

    void runc(String version) throws IOException {
        release("opencontainers/runc", version, "runc.amd64", artifacts.resolve("runc"), "runc.sha256sum");
    }

    void cniPlugins(String version) throws IOException {
        String name = "cni-plugins-linux-amd64-v" + version + ".tgz";
        Path archive = pack(artifacts.resolve("cni"), ".", "bridge", "host-local", "loopback", "portmap");
        release("containernetworking/plugins", version, name, archive, name + ".sha256");
    }

    /** Publishes one of the lab's images under an index, whose first entry is for another architecture. */
    void image(String role, String repository, String tag) throws IOException {
        Path parts = Files.createTempDirectory(store, role);
        run("tar", "-xf", artifacts.resolve("images/" + role + ".tar").toString(), "-C", parts.toString());
        JsonNode saved = json.readTree(parts.resolve("manifest.json").toFile()).get(0);
        String blobs = "/v2/" + repository + "/blobs/";
        String manifests = "/v2/" + repository + "/manifests/";
        List<Object> layers = new ArrayList<>();
        for (JsonNode layer : saved.get("Layers")) {
            run("gzip", "-1n", parts.resolve(layer.asText()).toString());
            layers.add(byDigest(blobs, parts.resolve(layer.asText() + ".gz"), "layer.v1.tar+gzip"));
        }
        Object config = byDigest(blobs, parts.resolve(saved.get("Config").asText()), "config.v1+json");
        List<Object> platforms = new ArrayList<>();
        for (String arch : List.of("arm64", "amd64")) {
            Map<String, Object> manifest =
                    Map.of("config", config, "layers", arch.equals("amd64") ? layers : List.of());
            Map<String, Object> entry = byDigest(manifests, document("manifest.v1+json", manifest), "manifest.v1+json");
            entry.put("platform", Map.of("os", "linux", "architecture", arch));
            platforms.add(entry);
        }
        Path index = document("index.v1+json", Map.of("manifests", platforms));
        paths.put(manifests + tag, new Served(index, OCI + "index.v1+json", sha256(index)));
    }

    static String sha256(Path file) throws IOException {
        try (DigestInputStream in =
                new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        Matcher registry = REGISTRY.matcher(path);
        String scope = registry.matches() ? "repository:" + registry.group(1) + ":pull" : "";
        Served served = paths.get(path.replaceFirst("^/storage", ""));
        if (path.equals("/token")) {
            String query = URLDecoder.decode(exchange.getRequestURI().getRawQuery(), UTF_8);
            byte[] body = json.writeValueAsBytes(Map.of("token", token(query.replaceFirst(".*scope=([^&]*).*", "$1"))));
            reply(exchange, 200, body.length);
            exchange.getResponseBody().write(body);
        } else if (path.startsWith("/v2/")
                && !("Bearer " + token(scope))
                        .equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            exchange.getResponseHeaders()
                    .set(
                            "WWW-Authenticate",
                            "Bearer realm=\"%s/token\",service=\"mirror\",scope=\"%s\"".formatted(url(), scope));
            reply(exchange, 401, -1);
        } else if (served == null) {
            reply(exchange, 404, -1);
        } else if (path.startsWith("/github.com/") || (registry.matches() && path.contains("/blobs/"))) {
            exchange.getResponseHeaders().set("Location", url() + "/storage" + path);
            reply(exchange, 302, -1);
        } else {
            exchange.getResponseHeaders().set("Content-Type", served.type());
            exchange.getResponseHeaders().set("Docker-Content-Digest", "sha256:" + served.sha256());
            boolean head = exchange.getRequestMethod().equals("HEAD");
            reply(exchange, 200, head ? -1 : Files.size(served.file()));
            if (!head) {
                Files.copy(served.file(), exchange.getResponseBody());
            }
        }
    }

    private void reply(HttpExchange exchange, int status, long length) throws IOException {
        requests.add(status + " " + exchange.getRequestURI().getPath());
        exchange.sendResponseHeaders(status, length);
    }

    private String token(String scope) {
        return UUID.nameUUIDFromBytes((secret + scope).getBytes(UTF_8)).toString();
    }

    private void release(String project, String version, String name, Path content, String sums) throws IOException {
        String folder = "/github.com/" + project + "/releases/download/v" + version + "/";
        String others = sums.startsWith(name) ? "" : "0".repeat(64) + "  " + name.replace("amd64", "arm64") + "\n";
        text(folder + sums, others + file(folder + name, content) + "  " + name + "\n");
    }

    private String file(String path, Path content) throws IOException {
        String sum = sha256(content);
        paths.put(path, new Served(content, "application/octet-stream", sum));
        return sum;
    }

    private void text(String path, String text) throws IOException {
        file(path, Files.writeString(Files.createTempFile(store, "sums", ""), text));
    }

    private Path document(String type, Map<String, Object> fields) throws IOException {
        Map<String, Object> all = new TreeMap<>(fields);
        all.putAll(Map.of("schemaVersion", 2, "mediaType", OCI + type));
        return Files.write(Files.createTempFile(store, "document", ""), json.writeValueAsBytes(all));
    }

    private Map<String, Object> byDigest(String folder, Path content, String type) throws IOException {
        String sum = sha256(content);
        paths.put(folder + "sha256:" + sum, new Served(content, OCI + type, sum));
        return new TreeMap<>(Map.of("mediaType", OCI + type, "digest", "sha256:" + sum, "size", Files.size(content)));
    }

    private Path pack(Path source, String folder, String... names) throws IOException {
        Path archive = Files.createTempFile(store, "release", ".tgz");
        List<String> words = new ArrayList<>(List.of("tar", "-chf", archive.toString(), "-I", "gzip -1"));
        words.addAll(List.of("--transform=s,^," + folder + "/,", "-C", source.toString()));
        words.addAll(List.of(names));
        Completed.run(words).output();
        return archive;
    }

    private static void run(String... words) {
        Completed.run(List.of(words)).output();
    }
}
