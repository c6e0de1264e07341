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
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Release;
import provision.artifacts.Releases;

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
    private final Map<String, String> checksums = new TreeMap<>();
    private final Path store;
    private final HttpServer server;
    private Path artifacts;

    private record Served(Path file, String type, String sha256) {}

    UpstreamMirror(Path store) throws IOException {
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
                "https://dl.k8s.io",
                url() + "/dl.k8s.io",
                "https://github.com",
                url() + "/github.com",
                "registry.k8s.io",
                url() + "/k8s",
                "docker.io",
                url() + "/hub",
                "ghcr.io",
                url() + "/ghcr",
                "https://get.helm.sh",
                url() + "/helm",
                "https://traefik.github.io",
                url() + "/traefik");
    }

    /** For {@code download_checksums}: the lab's builds are not upstream's, so they cannot have the pinned sums. */
    Map<String, String> checksums() {
        return new TreeMap<>(checksums);
    }

    /** Names the folder of lab/artifacts that is published next. */
    UpstreamMirror from(Path folder) {
        artifacts = folder;
        return this;
    }

    /** Publishes everything under these versions, by the names in releases.yaml. */
    void publish(Map<String, String> versions) throws IOException {
        kubernetes(versions.get("kubernetes"));
        etcd(versions.get("etcd"));
        containerd(versions.get("containerd"));
        runc(versions.get("runc"));
        cniPlugins(versions.get("cni-plugins"));
        for (Release release : Releases.builtIn().all()) {
            if (!release.image().isEmpty()) {
                for (Map.Entry<String, String> held : release.holds().entrySet()) {
                    ArtifactRequest want = new ArtifactRequest(held.getKey(), "amd64", versions.get(release.name()));
                    image(release.reference(want), held.getKey(), held.getValue());
                }
            }
        }
    }

    /** Publishes the lab's crictl as the default version. */
    void publishCrictl() throws IOException {
        String path = "/github.com/kubernetes-sigs/cri-tools/releases/download/v%1$s/crictl-v%1$s-linux-amd64.tar.gz"
                .formatted(defaults().get("cri-tools"));
        Path archive = store.resolve("crictl.tar.gz");
        run(
                "tar",
                "-czhf",
                archive.toString(),
                "-C",
                Lab.artifactsWith("cri-tools").toString(),
                "crictl");
        file(path, archive);
    }

    /** Publishes Helm, Traefik's chart and image, Gateway API, and the local-path provisioner also as an older version. */
    void publishAddOns(String olderLocalPath) throws IOException {
        Map<String, String> versions = defaults();
        String helm = "/helm/helm-v" + versions.get("helm") + "-linux-amd64.tar.gz";
        text(helm + ".sha256sum", file(helm, pack(artifacts, "linux-amd64", "helm")));

        Path charts = Files.createDirectory(store.resolve("charts"));
        String chart = "traefik-" + versions.get("traefik") + ".tgz";
        file("/traefik/charts/" + chart, Files.copy(artifacts.resolve("add-ons/traefik.tgz"), charts.resolve(chart)));
        run(artifacts.resolve("helm").toString(), "repo", "index", charts.toString());
        file("/traefik/charts/index.yaml", charts.resolve("index.yaml"));
        image("docker.io/library/traefik:v3.7.1", "traefik", "");

        // The lab has upstream's own manifests, so these must have the pinned sums.
        for (Release release : Releases.builtIn().all()) {
            for (String name : release.name().matches("gateway-api|local-path-provisioner")
                    ? release.holds().keySet()
                    : Set.<String>of()) {
                file(
                        Release.fill(release.urls().get(0), new ArtifactRequest(name, "", release.version()))
                                .replace("https:/", ""),
                        artifacts.resolve(name));
            }
        }
        String current = versions.get("local-path-provisioner");
        String older =
                "github.com/rancher/local-path-provisioner/raw/v" + olderLocalPath + "/deploy/local-path-storage.yaml";
        checksums.put(
                "https://" + older,
                file(
                        "/" + older,
                        Files.writeString(
                                store.resolve("older.yaml"),
                                Files.readString(artifacts.resolve("add-ons/local-path-provisioner.yaml"))
                                        .replace(current, olderLocalPath))));
        for (String version : List.of(current, olderLocalPath)) {
            image("docker.io/rancher/local-path-provisioner:v" + version, "local-path-provisioner", "");
        }
    }

    static Map<String, String> defaults() {
        return Releases.builtIn().all().stream().collect(Collectors.toMap(Release::name, Release::version));
    }

    /** An inventory that downloads from here alone. The proxy tunnels nothing, so an address that escapes fails. */
    LabInventory serving(LabInventory inventory, Path cache) {
        List.of("HTTPS_PROXY", "https_proxy").forEach(name -> inventory.environment(name, url()));
        List.of("NO_PROXY", "no_proxy").forEach(name -> inventory.environment(name, "127.0.0.1"));
        return inventory
                .unset("artifacts_dir")
                .set("download_mirrors", mirrors())
                .environment("XDG_CACHE_HOME", cache.toString());
    }

    /** Each as its status and path. */
    List<String> requests() {
        return List.copyOf(requests);
    }

    private void kubernetes(String version) throws IOException {
        for (String name : List.of(
                "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy", "kubectl")) {
            String path = "/dl.k8s.io/release/v" + version + "/bin/linux/amd64/" + name;
            text(path + ".sha256", file(path, artifacts.resolve(name)));
        }
    }

    private void etcd(String version) throws IOException {
        String folder = "etcd-v" + version + "-linux-amd64";
        String[] names = Stream.of("etcd", "etcdctl", "etcdutl")
                .filter(name -> Files.exists(artifacts.resolve(name)))
                .toArray(String[]::new);
        release("etcd-io/etcd", version, folder + ".tar.gz", pack(artifacts, folder, names), "SHA256SUMS");
    }

    /** Without the static build, as some releases are. */
    private void containerd(String version) throws IOException {
        String name = "containerd-" + version + "-linux-amd64.tar.gz";
        Path archive = pack(artifacts, "bin", "containerd", "containerd-shim-runc-v2", "ctr");
        release("containerd/containerd", version, name, archive, name + ".sha256sum");
    }

    private void runc(String version) throws IOException {
        release("opencontainers/runc", version, "runc.amd64", artifacts.resolve("runc"), "runc.sha256sum");
    }

    private void cniPlugins(String version) throws IOException {
        String name = "cni-plugins-linux-amd64-v" + version + ".tgz";
        Path archive = pack(artifacts.resolve("cni"), ".", "bridge", "host-local", "loopback", "portmap");
        release("containernetworking/plugins", version, name, archive, name + ".sha256");
    }

    /**
     * Publishes one of the lab's images under an index, whose first entry is for another architecture.
     *
     * @param member empty where the name is an image's role; else the name is a binary, to be at this path in the image
     */
    void image(String reference, String name, String member) throws IOException {
        Path parts = Files.createTempDirectory(store, "image");
        Path archive = artifacts.resolve("images/" + (member.isEmpty() ? name : "pause") + ".tar");
        run("tar", "-xf", archive.toString(), "-C", parts.toString());
        if (!member.isEmpty()) {
            String layer = parts.resolve("layer.tar").toString();
            run("tar", "-cf", layer, "--transform=s,.*," + member + ",", "-C", artifacts.toString(), name);
        }
        JsonNode saved = json.readTree(parts.resolve("manifest.json").toFile()).get(0);
        String[] place = reference.split("[/:]", 2);
        String repository = mirrors().get(place[0]).substring(url().length()) + "/" + place[1].replaceFirst(":.*", "");
        String tag = reference.replaceFirst(".*:", "");
        String blobs = "/v2" + repository + "/blobs/";
        String manifests = "/v2" + repository + "/manifests/";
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
            entry.put("platform", new TreeMap<>(Map.of("os", "linux", "architecture", arch)));
            platforms.add(entry);
        }
        Path index = document("index.v1+json", Map.of("manifests", platforms));
        byDigest(manifests, index, "index.v1+json");
        paths.put(manifests + tag, new Served(index, OCI + "index.v1+json", sha256(index)));
        if (Releases.builtIn().pins().containsKey(reference)) {
            checksums.put(reference, sha256(index));
        }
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
        if (!path.matches("(?i).*sha256(sums?)?")) {
            checksums.put("https:/" + path, sum);
        }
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
