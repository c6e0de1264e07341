package provision.cluster;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/**
 * What the inventory says about downloads.
 *
 * @param links the {@code artifacts} entries that give a URL, by binary
 * @param mirrors from an upstream prefix, without scheme or final slash, to the URL that replaces it
 * @param sums {@code download_checksums}, in lower case, by upstream URL, file name or image
 * @param urls where releases and single binaries are, by name, with the placeholders of releases.yaml
 * @param runtimes those of the nodes, whose logins and certificates serve our own pulls too
 */
public record Downloads(
        Map<String, Link> links,
        Map<String, URI> mirrors,
        Map<String, String> sums,
        Map<String, String> urls,
        List<ContainerRuntime> runtimes) {
    public static final Downloads NONE = new Downloads(Map.of(), Map.of(), Map.of(), Map.of(), List.of());

    private static final Pattern SHA256 = Pattern.compile("(sha256:)?\\p{XDigit}{64}");

    /** The sum is that of the file at the URL, which may be an archive. */
    public record Link(URI url, String sha256) {}

    /** Findings show it, so it leaves out logins and queries. */
    @Override
    public String toString() {
        return Stream.of(links, mirrors, sums)
                .filter(map -> !map.isEmpty())
                .map(map -> map.toString().replaceAll("//[^/\\s]*@", "//").replaceAll("\\?\\S*", ""))
                .collect(Collectors.joining(" "));
    }

    static Downloads read(SharedSettings shared, List<Node> nodes) {
        Map<String, URI> mirrors = Offline.mirrors(shared);
        shared.get(
                        "download_mirrors",
                        setting -> new Downloads(Map.of(), mirrors(setting), Map.of(), Map.of(), List.of()))
                .ifPresent(given -> mirrors.putAll(given.mirrors()));
        return new Downloads(
                shared.get(
                                "artifacts",
                                setting -> new Downloads(links(setting), Map.of(), Map.of(), Map.of(), List.of()))
                        .orElse(NONE)
                        .links(),
                Collections.unmodifiableMap(mirrors),
                shared.get("download_checksums", Downloads::sums).orElse(Map.of()),
                Offline.urls(shared),
                nodes.stream().map(Node::runtime).distinct().toList());
    }

    /** As with Docker, a bare name means HTTPS unless it is this machine. */
    static URI mirror(Setting replacement) {
        String text = replacement.text().strip().replaceFirst("/+$", "");
        String scheme = text.matches("(localhost|127(\\.\\d+){3}|\\[::1])([:/].*)?") ? "http://" : "https://";
        return url(replacement, text.contains("://") ? text : scheme + text);
    }

    static String sum(Setting sum) {
        return sum.matching(SHA256, "64 hexadecimal digits, as sha256sum prints them")
                .toLowerCase(Locale.ROOT)
                .replace("sha256:", "");
    }

    static Link link(String binary, Setting source) {
        source.allowOnly("url", "sha256");
        Setting url = source.require("url");
        URI address = url(url, url.text());
        Setting sum = source.find("sha256")
                .orElseThrow(
                        () -> new Failure(
                                Finding.error(
                                                "download-unverifiable",
                                                "artifacts." + binary + " has a url and no sha256")
                                        .seen("nothing could tell the right file from a damaged or altered one")
                                        .from(url.origin())
                                        .fix(
                                                "add sha256: with the sum of the file at that URL, from its publisher or from sha256sum")));
        return new Link(address, sum(sum));
    }

    private static Map<String, Link> links(Setting artifacts) {
        Map<String, Link> links = new LinkedHashMap<>();
        artifacts.entries().forEach((binary, source) -> {
            if (source.find("url").isPresent()) {
                links.put(binary, link(binary, source));
            }
        });
        return Collections.unmodifiableMap(links);
    }

    private static Map<String, URI> mirrors(Setting setting) {
        Map<String, URI> mirrors = new LinkedHashMap<>();
        setting.entries().forEach((prefix, replacement) -> {
            mirrors.put(
                    prefix.replaceFirst("^https?://", "")
                            .replaceFirst("/+$", "")
                            .replaceFirst("^(registry-1|index)\\.(?=docker\\.io)", ""),
                    mirror(replacement));
        });
        return Collections.unmodifiableMap(mirrors);
    }

    private static Map<String, String> sums(Setting setting) {
        Map<String, String> sums = new LinkedHashMap<>();
        setting.entries().forEach((file, sum) -> sums.put(file, sum(sum)));
        return Collections.unmodifiableMap(sums);
    }

    static URI url(Setting setting, String text) {
        String expected = "an http:// or https:// URL";
        Setting shown = setting.with(text.replaceFirst("//.*@", "//").replaceFirst("\\?.*", ""));
        try {
            URI url = new URI(text);
            if (url.getHost() == null || url.getPort() > 65535 || !text.matches("https?://.*")) {
                throw shown.invalid(expected);
            }
            return url;
        } catch (URISyntaxException e) {
            throw shown.invalid(expected);
        }
    }
}
