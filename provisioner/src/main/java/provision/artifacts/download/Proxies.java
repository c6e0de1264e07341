package provision.artifacts.download;

import inet.ipaddr.IPAddressString;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The controller's proxy variables, read as Go's programs read them. */
record Proxies(Map<String, String> environment) {
    record Choice(String variable, URI url) {
        int port() {
            return url.getPort() < 0 ? 80 : url.getPort();
        }

        @Override
        public String toString() {
            return variable + " (" + url.getHost() + ":" + port() + ")";
        }
    }

    Optional<Choice> choose(URI url) throws Fault {
        String variable = spelling(url.getScheme() + "_proxy");
        String value = environment.getOrDefault(variable, "").strip();
        if (value.isEmpty() || exempt(url)) {
            return Optional.empty();
        }
        Fault unusable = new Fault(
                Fault.Kind.PROXY,
                url,
                variable + " is not of the form http://HOST:PORT, the only kind of proxy that is supported");
        try {
            URI proxy = new URI(value.contains("://") ? value : "http://" + value);
            if (proxy.getHost() == null || proxy.getPort() > 65535 || !"http".equalsIgnoreCase(proxy.getScheme())) {
                throw unusable;
            }
            return Optional.of(new Choice(variable, proxy));
        } catch (URISyntaxException e) {
            throw unusable;
        }
    }

    private String spelling(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return environment.getOrDefault(upper, "").isBlank() ? name : upper;
    }

    private boolean exempt(URI url) {
        String host = url.getHost().toLowerCase(Locale.ROOT);
        int port = url.getPort() >= 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
        String entries = "localhost,127.0.0.0/8,::1," + environment.getOrDefault(spelling("no_proxy"), "");
        return Arrays.stream(entries.toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .map(entry -> entry.replaceFirst("(?<!:):" + port + "$", ""))
                .anyMatch(entry -> covers(entry, host));
    }

    private static boolean covers(String entry, String host) {
        String domain = entry.replaceFirst("^\\*?\\.", "");
        if (entry.equals("*") || host.equals(domain) || host.endsWith("." + domain)) {
            return true;
        }
        if (entry.isEmpty() || !host.matches("[\\d.]+|\\[.*]")) {
            return false;
        }
        IPAddressString range = new IPAddressString(entry.replaceAll("[\\[\\]]", ""));
        IPAddressString address = new IPAddressString(host.replaceAll("[\\[\\]]", ""));
        return range.isIPAddress() && address.isIPAddress() && range.prefixContains(address);
    }
}
