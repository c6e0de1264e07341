package provision.components.node;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.cluster.ContainerRuntime;
import provision.components.Leftovers;
import provision.diagnostic.Secret;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The files from which containerd learns, at each pull, where a registry's images come from and whom to trust. */
public final class RegistryFiles {
    private RegistryFiles() {}

    /** With the removal of those that are no longer wanted. */
    public static List<Resource> of(Site site, Machine host) {
        Map<String, Resource> files = new LinkedHashMap<>();
        Stream.concat(host.node().runtime().registries().stream(), OwnImages.registry(site).stream())
                .flatMap(RegistryFiles::of)
                .forEach(file -> files.put(file.name(), file));
        Script stale = Script.of(
                "stale-mirrors",
                Stream.concat(Stream.of(Containerd.REGISTRIES), files.keySet().stream())
                        .toList());
        return Stream.concat(
                        files.values().stream(), Stream.of(Leftovers.listedBy("the set of registry mirrors", stale)))
                .toList();
    }

    private static Stream<Resource> of(ContainerRuntime.Registry registry) {
        String folder = Containerd.REGISTRIES + "/" + registry.prefix();
        Map<String, Object> hosts = new LinkedHashMap<>();
        registry.mirrors().forEach(mirror -> hosts.put(mirror.url(), keys(folder, mirror)));
        Map<String, Object> document =
                new LinkedHashMap<>(registry.server() == null ? Map.of() : Map.of("server", registry.server()));
        document.put("host", hosts);
        boolean secret =
                registry.mirrors().stream().anyMatch(mirror -> !mirror.headers().isEmpty());
        Stream<Resource> delivered = registry.mirrors().stream()
                .flatMap(mirror -> mirror.tls().files())
                .flatMap(pem ->
                        Stream.ofNullable(pem.content()).map(content -> TextFile.secret(path(folder, pem), content)));
        return Stream.concat(
                delivered,
                Stream.of(new TextFile(folder + "/hosts.toml", "600", new Secret(Toml.of(document)), secret)));
    }

    private static Map<String, Object> keys(String folder, ContainerRuntime.Mirror mirror) {
        Map<String, Object> keys = Documents.map(
                "capabilities",
                mirror.capabilities(),
                "skip_verify",
                mirror.tls().skipVerify());
        if (mirror.overridePath()) {
            keys.put("override_path", true);
        }
        keys.put(
                "ca",
                mirror.tls().authorities().stream()
                        .map(pem -> path(folder, pem))
                        .toList());
        keys.put(
                "client",
                mirror.tls().client().stream()
                        .map(pair -> pair.stream().map(pem -> path(folder, pem)).toList())
                        .toList());
        keys.values().removeIf(List.of()::equals);
        Map<String, String> headers = new TreeMap<>();
        mirror.headers().forEach((name, value) -> headers.put(name, value.reveal()));
        keys.put("header", headers);
        return keys;
    }

    /** Named by its content, so that a pull never sees a new certificate with the old key. */
    private static String path(String folder, ContainerRuntime.Pem pem) {
        Secret content = pem.content();
        return content == null
                ? pem.path()
                : folder + "/provision-" + TextFile.sha256(content.reveal()).substring(0, 12) + ".pem";
    }
}
