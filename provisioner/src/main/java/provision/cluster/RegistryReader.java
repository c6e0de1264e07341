package provision.cluster;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Secret;
import provision.inventory.Value;

/** Reads a node's registries: their mirrors, certificates and logins. */
final class RegistryReader {
    private static final Pattern URL = Pattern.compile("(https?://)?(?!.*://)[^\\s\"\\\\]+");
    private static final Pattern REGISTRY = Pattern.compile("\\w[\\w.-]*(:\\d+)?");
    private static final List<String> READING = List.of("pull", "resolve");

    private final Settings settings;
    private final List<ContainerRuntime.Login> logins;

    RegistryReader(Settings settings) {
        this.settings = settings;
        this.logins = settings.each("containerd_registry_auth", Setting::items, this::login);
    }

    List<ContainerRuntime.Login> logins() {
        return logins;
    }

    /** A registry with certificates of its own is listed as its own last mirror, since only a mirror can have them. */
    List<ContainerRuntime.Registry> registries() {
        Map<String, ContainerRuntime.Registry> byPrefix = new LinkedHashMap<>();
        settings.each("containerd_registries_mirrors", Setting::items, this::registry)
                .forEach(each -> byPrefix.put(each.prefix(), each));
        for (ContainerRuntime.Login login : logins) {
            ContainerRuntime.Registry held =
                    byPrefix.getOrDefault(login.host(), new ContainerRuntime.Registry(login.host(), null, List.of()));
            if (!login.tls().equals(ContainerRuntime.Tls.USUAL)
                    && held.mirrors().stream().noneMatch(mirror -> mirror.host().equals(login.host()))) {
                ContainerRuntime.Mirror itself =
                        new ContainerRuntime.Mirror("https://" + login.host(), READING, false, Map.of(), login.tls());
                byPrefix.put(
                        login.host(),
                        new ContainerRuntime.Registry(
                                held.prefix(),
                                held.server(),
                                Stream.concat(held.mirrors().stream(), Stream.of(itself))
                                        .toList()));
            }
        }
        return List.copyOf(byPrefix.values());
    }

    private ContainerRuntime.Login login(Setting entry) {
        entry.allowOnly("registry", "username", "password", "ca", "client", "skip_verify");
        Setting registry = entry.require("registry");
        String host = registry.with(ContainerRuntime.host(registry.text().strip()))
                .matching(REGISTRY, "a registry's name, with its port if it has one");
        ContainerRuntime.Tls tls = tls(entry);
        boolean anonymous = entry.find("username").isEmpty()
                && entry.find("password").isEmpty()
                && !tls.equals(ContainerRuntime.Tls.USUAL);
        return new ContainerRuntime.Login(
                host,
                anonymous ? "" : entry.require("username").text(),
                anonymous ? new Secret("") : entry.require("password").secret(),
                tls,
                registry.origin());
    }

    private ContainerRuntime.Registry registry(Setting registry) {
        registry.allowOnly("prefix", "server", "mirrors");
        return new ContainerRuntime.Registry(
                registry.require("prefix").matching(REGISTRY, "a registry's name, with its port if it has one"),
                registry.find("server")
                        .map(server -> server.matching(URL, "an http or https URL"))
                        .orElse(null),
                list(registry, "mirrors").stream().map(this::mirror).toList());
    }

    private ContainerRuntime.Mirror mirror(Setting mirror) {
        mirror.allowOnly("host", "capabilities", "skip_verify", "ca", "client", "header", "override_path");
        String url = mirror.require("host").matching(URL, "an http or https URL");
        Map<String, Secret> headers = new TreeMap<>();
        mirror.find("header")
                .ifPresent(map -> map.entries()
                        .forEach((name, values) -> headers.put(
                                name,
                                new Secret(values.items().stream()
                                        .map(Setting::text)
                                        .collect(Collectors.joining(", "))))));
        ContainerRuntime.Tls own = tls(mirror);
        return new ContainerRuntime.Mirror(
                url,
                mirror.find("capabilities")
                        .map(list -> list.words().stream()
                                .map(item -> item.oneOf("pull", "resolve", "push"))
                                .toList())
                        .orElse(READING),
                mirror.find("override_path").map(Setting::bool).orElse(false),
                headers,
                logins.stream()
                        .filter(login -> own.equals(ContainerRuntime.Tls.USUAL)
                                && login.host().equals(ContainerRuntime.host(url)))
                        .map(ContainerRuntime.Login::tls)
                        .findFirst()
                        .orElse(own));
    }

    private ContainerRuntime.Tls tls(Setting entry) {
        List<Setting> client = list(entry, "client");
        boolean nested = client.stream().allMatch(item -> item.value() instanceof Value.Sequence);
        return new ContainerRuntime.Tls(
                entry.find("skip_verify").map(Setting::bool).orElse(false),
                list(entry, "ca").stream().map(file -> pem(file, "CERTIFICATE")).toList(),
                (nested ? client : List.of(entry.require("client")))
                        .stream().map(this::pair).toList());
    }

    /** One file may hold both. */
    private List<ContainerRuntime.Pem> pair(Setting pair) {
        List<Setting> files =
                pair.items().stream().filter(file -> !file.isEmpty()).toList();
        if (files.isEmpty() || files.size() > 2) {
            throw pair.invalid("a certificate and its key");
        }
        return List.of(pem(files.get(0), "CERTIFICATE"), pem(files.get(files.size() - 1), "PRIVATE KEY"));
    }

    private ContainerRuntime.Pem pem(Setting file, String kind) {
        boolean named = file.value() instanceof Value.Mapping;
        if (named) {
            file.allowOnly("file");
        } else if (file.lines().startsWith("/")) {
            return new ContainerRuntime.Pem(file.text(), null);
        }
        String content = !named && file.lines().contains("-----BEGIN")
                ? file.lines()
                : FlagReader.content(settings, named ? file.require("file") : file, file.label())
                        .text();
        if (!content.contains(kind + "-----") || content.contains("ENCRYPTED")) {
            throw file.invalid("a PEM file with a " + kind.toLowerCase(Locale.ROOT) + ", and without a passphrase");
        }
        return new ContainerRuntime.Pem("", new Secret(content));
    }

    /** A single value or a single {@code {file: NAME}} counts as a list of one. */
    private static List<Setting> list(Setting entry, String key) {
        return entry.find(key)
                .map(found -> found.value() instanceof Value.Mapping map && map.get("file") != null
                        ? List.of(found)
                        : found.items())
                .orElse(List.of());
    }
}
