package provision.artifacts.download;

import java.net.URI;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** Applies {@code download_mirrors}. The longest prefix that ends at a slash wins. */
record Mirrors(Map<String, URI> byPrefix) {
    URI file(URI upstream) {
        return replace(upstream.toString().replaceFirst("^https?://", "")).orElse(upstream);
    }

    /** The API of a repository such as "docker.io/library/busybox", with a slash at its end. */
    URI repository(String name) {
        String url = replace(name)
                .map(URI::toString)
                .orElse("https://" + name.replaceFirst("^docker\\.io/", "registry-1.docker.io/"));
        // A mirror whose API is not at its root says where it is.
        return URI.create(
                (url.matches("https?://.+/v2/.*") ? url : url.replaceFirst("^https?://[^/]+", "$0/v2")) + "/");
    }

    private Optional<URI> replace(String location) {
        return byPrefix.keySet().stream()
                .filter(prefix -> (location + "/").startsWith(prefix + "/"))
                .max(Comparator.comparingInt(String::length))
                .map(prefix -> URI.create(byPrefix.get(prefix) + location.substring(prefix.length())));
    }
}
