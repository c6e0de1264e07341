package provision.cluster;

import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.inventory.Value;
import provision.inventory.Variable;

/** Reads Kubespray's variables for mirrors and for the URLs of single downloads. */
final class Offline {
    private static final Pattern ARCHITECTURE = Pattern.compile("\\{\\{\\s*(image_arch|host_architecture)\\s*}}");
    private static final Pattern VERSION = Pattern.compile("\\{\\{\\s*(\\w+_version)\\s*}}");

    private Offline() {}

    /** From an upstream prefix to what replaces it. */
    static Map<String, URI> mirrors(SharedSettings shared) {
        Map<String, URI> mirrors = new LinkedHashMap<>();
        Optional<URI> files = shared.get("files_repo", Downloads::mirror);
        for (Row row : VariableTable.ROWS) {
            String upstream = row.text("mirrors");
            if (!upstream.isEmpty()) {
                shared.get(row.name(), Downloads::mirror)
                        .filter(url -> !url.toString().equals("https://" + upstream))
                        .or(() -> files.filter(any -> row.name().endsWith("_url"))
                                .map(url -> URI.create(url + "/" + upstream)))
                        .ifPresent(url -> mirrors.put(upstream, url));
            }
        }
        return mirrors;
    }

    /** By release or binary, with the placeholders of releases.yaml. */
    static Map<String, String> urls(SharedSettings shared) {
        Map<String, String> urls = new LinkedHashMap<>();
        for (Row row : VariableTable.ROWS) {
            if (row.has("release")) {
                shared.holder(row.name())
                        .flatMap(host -> host.attempt(() -> url(host, row.name())))
                        .ifPresent(url -> urls.put(row.text("release"), url));
            }
        }
        return urls;
    }

    /** The architecture and the versions are known only once the hosts have answered, so they become placeholders. */
    private static String url(Settings host, String name) {
        Variable variable = Objects.requireNonNull(host.host().variables().get(name));
        Setting written = new Setting(name, variable.value(), variable.origin(), false);
        String open = VERSION.matcher(ARCHITECTURE.matcher(written.text()).replaceAll("{arch}"))
                .replaceAll(version -> {
                    // Before 2.28, Kubespray's versions had their "v" in them.
                    Variable set = host.host().variables().get(version.group(1));
                    return set != null
                                    && set.value() instanceof Value.Scalar scalar
                                    && scalar.text().startsWith("v")
                            ? "v{version}"
                            : "{version}";
                });
        String url = host.host().scope().render(open, variable.origin()).text().strip();
        Downloads.url(written, url.replaceAll("\\{(arch|version)}", "0"));
        return name.equals("kubelet_download_url") ? url.replaceFirst("/kubelet$", "/{name}") : url;
    }
}
