package provision.artifacts.download;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.testing.FileServer;

class ProxyAndTlsTest extends DownloadBench {
    @TempDir
    static Path keys;

    @BeforeAll
    static void makeCertificate() throws Exception {
        Process keytool = new ProcessBuilder((System.getProperty("java.home")
                                + "/bin/keytool -genkeypair -alias a -keyalg EC -dname CN=mirror"
                                + " -ext san=dns:mirror.test,ip:127.0.0.1 -storepass secret -keystore store.p12")
                        .split(" "))
                .directory(keys.toFile())
                .start();
        assertThat(keytool.waitFor()).isZero();
    }

    @BeforeEach
    void speakHttps() throws Exception {
        char[] password = "secret".toCharArray();
        KeyStore store = KeyStore.getInstance(keys.resolve("store.p12").toFile(), password);
        KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(store, password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        HttpsServer secure = HttpsServer.create();
        secure.setHttpsConfigurator(new HttpsConfigurator(context));
        server.close();
        server = new FileServer(secure);
        server.files.put(PATH, PROGRAM);
        mirror = "https://127.0.0.1:" + server.port();
        environment.put(
                "SSL_CERT_FILE",
                Files.write(folder.resolve("ca"), store.getCertificate("a").getEncoded())
                        .toString());
        stateSum();
    }

    @Test
    void aMirrorsOwnAuthorityMustBeNamedAndHttpsIsNeverLeft() throws Exception {
        String authority = environment.remove("SSL_CERT_FILE");
        assertThat(refused("download-certificate", KUBELET).fix()).contains("SSL_CERT_FILE");
        environment.put("SSL_CERT_FILE", authority);
        server.first(FileServer.status(302, "Location", server.url() + PATH));
        assertThat(refused("download-failed", KUBELET).evidence()).contains("away from HTTPS");
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
    }

    @Test
    void aProxyGetsItsLoginAndIsBlamedWhenItRefuses() throws Exception {
        mirror = "https://mirror.test";
        try (ServerSocket proxy = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"))) {
            new Thread(() -> tunnel(proxy)).start();
            String address = "127.0.0.1:" + proxy.getLocalPort();
            environment.put("https_proxy", "socks5://" + address);
            assertThat(refused("download-proxy", KUBELET).evidence()).contains("https_proxy is not of the form");
            environment.put("HTTPS_PROXY", address);
            assertThat(refused("download-proxy", KUBELET).evidence()).contains("HTTPS_PROXY (" + address, "407");
            environment.put("HTTPS_PROXY", "http://me:hunter2@" + address);
            assertThat(refused("download-proxy", KUBELET).toString()).doesNotContain("hunter2");
            environment.put("HTTPS_PROXY", "http://me:p%40ss@" + address);
            assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
        }
    }

    @Test
    void noProxyTakesDomainsPortsAndRanges() throws Fault {
        Proxies proxies = new Proxies(
                Map.of("HTTPS_PROXY", "proxy.test:3128", "no_proxy", "a.test, .b.test,c.test:8443,198.51.100.0/24"));
        for (String direct : List.of(
                "a.test", "x.a.test", "x.b.test", "c.test:8443", "198.51.100.7", "localhost", "127.0.0.2", "[::1]")) {
            assertThat(proxies.choose(URI.create("https://" + direct)))
                    .as(direct)
                    .isEmpty();
        }
        for (String proxied : List.of("xa.test", "c.test", "203.0.113.7")) {
            assertThat(proxies.choose(URI.create("https://" + proxied)))
                    .as(proxied)
                    .isPresent();
        }
    }

    /** Leads to this test's server, whatever is asked for. */
    private void tunnel(ServerSocket proxy) {
        while (!proxy.isClosed()) {
            try (Socket client = proxy.accept()) {
                List<String> head = new BufferedReader(
                                new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .toList();
                if (head.stream().noneMatch(line -> line.endsWith(Http.basic("me:p@ss")))) {
                    client.getOutputStream()
                            .write(
                                    bytes(
                                            "HTTP/1.1 407 Login\r\nProxy-Authenticate: Basic realm=\"r\"\r\nConnection: close\r\n\r\n"));
                    continue;
                }
                try (Socket origin = new Socket("127.0.0.1", server.port())) {
                    client.getOutputStream().write(bytes("HTTP/1.1 200 OK\r\n\r\n"));
                    new Thread(() -> pump(origin, client)).start();
                    pump(client, origin);
                }
            } catch (IOException | UncheckedIOException ignored) {
                // The client has left, or the test has ended.
            }
        }
    }

    private static void pump(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ignored) {
            // Either end may close first.
        }
    }
}
