package provision.artifacts.download;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import provision.cluster.ContainerRuntime;

/** One GET, with its redirects. It is built on URLConnection, since HttpClient has no time limit for a silent body. */
final class Http {
    private static final int MOST_REDIRECTS = 10;
    private static final int LONGEST_BODY = 8192;
    private static final int LONGEST_REASON = 300;

    static {
        // Java otherwise withholds the password in HTTPS_PROXY from the proxy that it is meant for.
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
        // Java counts repeats of a refused password as redirects, and twenty could lock the account.
        System.getProperties().putIfAbsent("http.maxRedirects", "3");
    }

    private final Proxies proxies;
    private final Patience patience;
    private final String trusted;
    private final Credentials credentials;
    private final Map<ContainerRuntime.Tls, SSLSocketFactory> sockets = new ConcurrentHashMap<>();

    /** An answer that is no redirect, from the URL that gave it. */
    record Response(URI url, int status, HttpURLConnection connection) implements AutoCloseable {
        String header(String name) {
            return Objects.requireNonNullElse(connection.getHeaderField(name), "");
        }

        /** Every header of that name, as one list. */
        String headers(String name) {
            return connection.getHeaderFields().entrySet().stream()
                    .filter(header -> name.equalsIgnoreCase(header.getKey()))
                    .flatMap(header -> header.getValue().stream())
                    .collect(Collectors.joining(", "));
        }

        /** What a registry gives as its reason, such as the limit that was reached. A web page is left out. */
        private String reason() {
            try (InputStream body = connection.getErrorStream()) {
                String type = header("Content-Type");
                if (body == null || !(type.contains("json") || type.startsWith("text/plain"))) {
                    return "";
                }
                String text = new String(body.readNBytes(LONGEST_BODY), StandardCharsets.UTF_8);
                String words = (text.startsWith("{")
                                ? String.join(
                                        "; ", new ObjectMapper().readTree(text).findValuesAsText("message"))
                                : text)
                        .replaceAll("[\\s\\p{Cntrl}]+", " ")
                        .strip();
                return words.isEmpty() ? "" : ": " + words.substring(0, Math.min(words.length(), LONGEST_REASON));
            } catch (IOException e) {
                return "";
            }
        }

        Fault refusal() {
            Fault.Kind kind =
                    switch (status) {
                        case 404, 410 -> Fault.Kind.NOT_FOUND;
                        case 407 -> Fault.Kind.PROXY;
                        case 408, 425, 429 -> Fault.Kind.BUSY;
                        default -> status >= 500 ? Fault.Kind.BUSY : Fault.Kind.DENIED;
                    };
            String wait = header("Retry-After");
            return new Fault(
                    kind,
                    Fault.server(url),
                    "HTTP " + status + " for " + Fault.shown(url) + reason(),
                    Duration.ofSeconds(wait.matches("\\d{1,9}") ? Long.parseLong(wait) : 0));
        }

        @Override
        public void close() {
            connection.disconnect();
        }
    }

    Http(Map<String, String> environment, Patience patience, Credentials credentials) {
        this.proxies = new Proxies(environment);
        this.patience = patience;
        this.trusted = environment.getOrDefault("SSL_CERT_FILE", "");
        this.credentials = credentials;
    }

    Response get(URI start, Map<String, String> headers) throws Fault {
        Map<String, String> sent = new HashMap<>(headers);
        if (start.getUserInfo() != null) {
            sent.putIfAbsent("Authorization", basic(start.getUserInfo()));
        }
        URI url = start;
        for (int hops = 0; hops <= MOST_REDIRECTS; hops++) {
            Response response = ask(url, sent);
            if (!Set.of(301, 302, 303, 307, 308).contains(response.status())) {
                return response;
            }
            try (response) {
                URI next = target(url, response.header("Location"));
                if (!Fault.server(next).equals(Fault.server(url))) {
                    sent.remove("Authorization");
                }
                url = next;
            }
        }
        throw new Fault(
                Fault.Kind.REDIRECT, start, "more than " + MOST_REDIRECTS + " redirects from " + Fault.shown(start));
    }

    static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
    }

    /** Where one address leads to another. Checksums and tokens travel this way too, so HTTPS is never left. */
    static URI target(URI from, String location) throws Fault {
        try {
            URI next = from.resolve(new URI(location.replace(" ", "%20")));
            if (location.isEmpty()
                    || next.getHost() == null
                    || next.getPort() > 65535
                    || !next.getScheme().matches("https?")) {
                throw new URISyntaxException(location, "no HTTP address");
            }
            if (from.getScheme().equals("https") && next.getScheme().equals("http")) {
                throw new Fault(
                        Fault.Kind.REDIRECT,
                        from,
                        Fault.shown(from) + " leads away from HTTPS, to " + Fault.shown(next));
            }
            return next;
        } catch (URISyntaxException e) {
            throw new Fault(Fault.Kind.REDIRECT, from, Fault.shown(from) + " leads to no usable address");
        }
    }

    private Response ask(URI url, Map<String, String> headers) throws Fault {
        Optional<Proxies.Choice> proxy = proxies.choose(url);
        HttpURLConnection connection;
        try {
            connection = open(url, proxy);
            headers.forEach(connection::setRequestProperty);
            connection.connect();
        } catch (IOException e) {
            throw unconnected(url, proxy, e);
        }
        try {
            int status = connection.getResponseCode();
            if (status < 0) {
                throw new IOException("the answer is not HTTP");
            }
            return new Response(url, status, connection);
        } catch (IOException e) {
            connection.disconnect();
            throw e instanceof ProtocolException && proxy.isPresent()
                    ? unconnected(url, proxy, e)
                    : broken(url, e, "before any answer");
        }
    }

    Fault broken(URI url, IOException cause, String when) {
        String what = cause instanceof SocketTimeoutException
                ? "nothing came for " + patience.stall().toSeconds() + " s"
                : String.valueOf(cause.getMessage());
        return new Fault(Fault.Kind.BROKEN, url, what + ", " + when);
    }

    private HttpURLConnection open(URI url, Optional<Proxies.Choice> proxy) throws IOException {
        Proxy route = proxy.map(choice -> new Proxy(
                        Proxy.Type.HTTP,
                        InetSocketAddress.createUnresolved(choice.url().getHost(), choice.port())))
                .orElse(Proxy.NO_PROXY);
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection(route);
        if (connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(
                    sockets.computeIfAbsent(credentials.tls(url), tls -> Authorities.sockets(trusted, tls)));
        }
        proxy.map(choice -> choice.url().getUserInfo())
                .ifPresent(login -> connection.setAuthenticator(new ProxyLogin(login)));
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) patience.connect().toMillis());
        connection.setReadTimeout((int) patience.stall().toMillis());
        connection.setRequestProperty("User-Agent", "provision");
        connection.setRequestProperty("Accept", "*/*");
        connection.setRequestProperty("Accept-Encoding", "identity");
        return connection;
    }

    private Fault unconnected(URI url, Optional<Proxies.Choice> proxy, IOException cause) {
        Throwable root = cause;
        boolean certificate = false;
        for (Throwable each = cause; each != null; each = each.getCause()) {
            certificate |= each instanceof CertificateException;
            root = each;
        }
        String what = String.valueOf(root.getMessage());
        if (certificate || (cause instanceof SSLException && what.contains("SSL message"))) {
            return new Fault(Fault.Kind.CERTIFICATE, url, what);
        }
        if (cause instanceof UnknownHostException) {
            what = "the name does not resolve";
        } else if (cause instanceof SocketTimeoutException) {
            what = "no answer in time";
        } else if (cause instanceof ProtocolException) {
            what = "the login is not accepted";
        }
        return proxy.isPresent()
                ? new Fault(Fault.Kind.PROXY, url, proxy.get() + ": " + what)
                : new Fault(Fault.Kind.UNREACHABLE, url, what + ", with no proxy");
    }

    private static final class ProxyLogin extends Authenticator {
        private final String login;

        ProxyLogin(String login) {
            this.login = login;
        }

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            String[] parts = login.split(":", 2);
            return getRequestorType() == RequestorType.PROXY
                    ? new PasswordAuthentication(parts[0], (parts.length > 1 ? parts[1] : "").toCharArray())
                    : null;
        }
    }
}
