package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/**
 * A client that creates one ConfigMap after another, each through whichever apiserver takes it. It asks each apiserver
 * once for a write, so a write that none takes is an outage.
 */
final class Writer implements AutoCloseable {
    private static final String PATH = "/api/v1/namespaces/default/configmaps";
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Duration ANSWER = Duration.ofSeconds(15);

    private final String label = "w" + UUID.randomUUID().toString().substring(0, 8);
    private final List<String> acknowledged = new CopyOnWriteArrayList<>();
    private final List<String> outages = new CopyOnWriteArrayList<>();
    private final List<LabHost> servers;
    private final Kubectl kubectl;
    private HttpClient http;
    private String credentials = "";
    private final CompletableFuture<Void> writing;
    private volatile boolean stopped;
    private int current;
    private int failovers;
    private Duration slowest = Duration.ZERO;

    private Writer(Kubectl kubectl, List<LabHost> servers) {
        this.servers = List.copyOf(servers);
        this.kubectl = kubectl;
        followKubeconfig();
        writing = CompletableFuture.runAsync(this::keepWriting, work -> new Thread(work, "writer").start());
    }

    /** Returns once the first write has been acknowledged. */
    static Writer start(Kubectl kubectl, List<LabHost> controlPlane) {
        Writer writer = new Writer(kubectl, controlPlane);
        Await.until(
                "a write is acknowledged",
                Duration.ofSeconds(30),
                () -> assertThat(writer.acknowledged).as("%s", writer.outages).isNotEmpty());
        return writer;
    }

    /** Stops, and fails the test if a write found no apiserver, or if one that was acknowledged is missing on any. */
    void assertNothingLostAndNoOutage() {
        close();
        System.out.printf(
                "writer: %d writes, %d failovers, the slowest took %d ms%n",
                acknowledged.size(), failovers, slowest.toMillis());
        assertThat(outages).as("writes that no apiserver took").isEmpty();
        for (LabHost server : servers) {
            assertThat(stored(server)).as("as %s lists them", server.name()).containsAll(acknowledged);
        }
    }

    /** How often it had to turn to another apiserver. Ask after it has stopped. */
    int failovers() {
        return failovers;
    }

    @Override
    public void close() {
        stopped = true;
        writing.join();
    }

    /** It takes up new credentials, as a client does that is handed them during a rotation. */
    private void followKubeconfig() {
        try {
            String text = Files.readString(kubectl.kubeconfig());
            if (!text.equals(credentials)) {
                credentials = text;
                http = HttpClient.newBuilder()
                        .sslContext(tls(new ObjectMapper()
                                .readTree(kubectl.run("config", "view", "--raw", "--minify", "-o", "json"))))
                        .version(HttpClient.Version.HTTP_1_1)
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .connectTimeout(Duration.ofSeconds(5))
                        .build();
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void keepWriting() {
        for (int number = 0; !stopped; number++) {
            followKubeconfig();
            long start = System.nanoTime();
            write(label + "-" + number);
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            slowest = took.compareTo(slowest) > 0 ? took : slowest;
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private void write(String name) {
        String body = "{\"metadata\":{\"name\":\"%s\",\"labels\":{\"writer\":\"%s\"}}}".formatted(name, label);
        List<String> refusals = new ArrayList<>();
        while (refusals.size() < servers.size()) {
            LabHost server = servers.get(current);
            try {
                HttpResponse<String> answer = send(request(server, "")
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(body)));
                // A conflict means that the last apiserver stored it, and went away before it could say so.
                if (answer.statusCode() == 201 || (answer.statusCode() == 409 && !refusals.isEmpty())) {
                    acknowledged.add(name);
                    return;
                }
                refusals.add(server.name() + ": " + answer.statusCode() + " " + answer.body());
            } catch (IOException e) {
                refusals.add(server.name() + ": " + e);
            }
            current = (current + 1) % servers.size();
            failovers++;
        }
        outages.add(Instant.now() + " " + name + " " + refusals);
    }

    private List<String> stored(LabHost server) {
        try {
            return new ObjectMapper()
                    .readTree(send(request(server, "?labelSelector=writer%3D" + label))
                            .body())
                    .path("items")
                    .valueStream()
                    .map(item -> item.at("/metadata/name").asText())
                    .toList();
        } catch (IOException e) {
            throw new AssertionError(server.name() + " does not answer", e);
        }
    }

    private static HttpRequest.Builder request(LabHost server, String query) {
        return HttpRequest.newBuilder(URI.create("https://" + server.address() + ":6443" + PATH + query))
                .timeout(ANSWER);
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException {
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static SSLContext tls(JsonNode kubeconfig) throws IOException, GeneralSecurityException {
        char[] none = new char[0];
        KeyStore own = KeyStore.getInstance("JKS");
        own.load(null, null);
        own.setKeyEntry(
                "admin",
                key(kubeconfig.at("/users/0/user/client-key-data")),
                none,
                certificates(kubeconfig.at("/users/0/user/client-certificate-data")));
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        for (Certificate authority : certificates(kubeconfig.at("/clusters/0/cluster/certificate-authority-data"))) {
            trusted.setCertificateEntry("ca" + trusted.size(), authority);
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(own, none);
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return tls;
    }

    private static Certificate[] certificates(JsonNode data) throws GeneralSecurityException {
        return CertificateFactory.getInstance("X.509")
                .generateCertificates(
                        new ByteArrayInputStream(Base64.getDecoder().decode(data.asText())))
                .toArray(Certificate[]::new);
    }

    private static PrivateKey key(JsonNode data) throws IOException {
        String pem = new String(Base64.getDecoder().decode(data.asText()), StandardCharsets.US_ASCII);
        try (PEMParser parser = new PEMParser(new StringReader(pem))) {
            Object read = parser.readObject();
            return new JcaPEMKeyConverter()
                    .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                    .getPrivateKey(read instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : (PrivateKeyInfo) read);
        }
    }
}
