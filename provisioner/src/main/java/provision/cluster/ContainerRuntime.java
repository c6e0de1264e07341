package provision.cluster;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.kube.Documents;

/**
 * What the inventory says about a node's containerd.
 *
 * @param configuration plain data, in version 2 of containerd's format
 */
public record ContainerRuntime(Map<String, Object> configuration, List<Registry> registries, List<Login> logins) {
    public static final String CRI = "io.containerd.grpc.v1.cri";
    public static final String USUAL_ROOT = "/var/lib/containerd";

    public static final String USUAL_SNAPSHOTTER = "overlayfs";

    public String root() {
        return Objects.toString(configuration.get("root"), USUAL_ROOT);
    }

    public String snapshotter() {
        return Documents.tree(configuration)
                .path("plugins")
                .path(CRI)
                .at("/containerd/snapshotter")
                .asText(USUAL_SNAPSHOTTER);
    }

    /** The images whose names start with a prefix, and where they come from. */
    public record Registry(String prefix, @Nullable String server, List<Mirror> mirrors) {}

    /** One endpoint that serves a registry's images. */
    public record Mirror(
            String url, List<String> capabilities, boolean overridePath, Map<String, Secret> headers, Tls tls) {
        /** With its port, if the URL has one. */
        public String host() {
            return ContainerRuntime.host(url);
        }
    }

    /** Whom a node trusts at a registry. Each entry of {@code client} is a certificate and its key. */
    public record Tls(boolean skipVerify, List<Pem> authorities, List<List<Pem>> client) {
        public static final Tls USUAL = new Tls(false, List.of(), List.of());

        public Stream<Pem> files() {
            return Stream.concat(authorities.stream(), client.stream().flatMap(List::stream));
        }
    }

    /** A file that is on the node already, or the content of one that we deliver. */
    public record Pem(String path, @Nullable Secret content) {}

    /** An entry of {@code containerd_registry_auth}. One that only gives certificates has "" as its user. */
    public record Login(String host, String user, Secret password, Tls tls, Origin origin) {}

    /** The name that containerd connects to, of a URL or of a registry's name. */
    public static String host(String registry) {
        return registry.replaceFirst("^https?://", "")
                .replaceFirst("/.*", "")
                .replaceFirst("^(index\\.)?docker\\.io$", "registry-1.docker.io");
    }
}
