package provision.pki;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketException;
import java.security.KeyStore;
import java.security.cert.CertPathValidator;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Secret;

class AuthorityTest {
    private static final Clock NOW = Clock.fixed(Instant.now(), ZoneOffset.UTC);
    private static final Identity SERVER = server("node1", "127.0.0.1", "fd00::1");
    private static final Identity ADMIN = new Identity("admin", List.of("system:masters"), List.of(), false, true);

    private final Authority authority = Authority.create("kubernetes", NOW);

    @Test
    void theJdkAcceptsTheChainEvenOnASlowClock() throws Exception {
        X509Certificate leaf = x509(authority.issue(SERVER, NOW));
        PKIXParameters parameters = new PKIXParameters(Set.of(new TrustAnchor(x509(authority.credential()), null)));
        parameters.setRevocationEnabled(false);
        parameters.setDate(Date.from(NOW.instant().minus(Duration.ofHours(12))));
        CertPathValidator.getInstance("PKIX")
                .validate(CertificateFactory.getInstance("X.509").generateCertPath(List.of(leaf)), parameters);
        assertThat(leaf.getBasicConstraints()).isEqualTo(-1);
    }

    @Test
    void mutualTlsShowsTheServerWhoTheClientIs() throws Exception {
        assertThat(handshake(SERVER, ADMIN)).isEqualTo("CN=admin,O=system:masters");
    }

    @Test
    void tlsRefusesAServerWithoutTheAddressAndAClientWithoutTheUsage() {
        assertThatThrownBy(() -> handshake(server("node1"), ADMIN)).hasMessageContaining("127.0.0.1");
        assertThatThrownBy(() -> handshake(SERVER, SERVER)).hasMessageContaining("client authentication");
    }

    @Test
    void keepsACertificateWhoseNamesAreOnlySpelledOtherwise() {
        Authority loaded = Authority.load(authority.credential()).orElseThrow();
        Identity same = server("FD00:0::1", "NODE1.", "127.0.0.1", "node1");
        assertThat(loaded.objection(authority.issue(SERVER, NOW), same, NOW)).isEmpty();
    }

    @Test
    void saysWhyACertificateMustGo() {
        Credential held = authority.issue(SERVER, NOW);
        assertThat(objection(new Credential("", held.key()), SERVER)).contains("certificate is unreadable");
        assertThat(objection(new Credential(held.certificate(), new Secret("x")), SERVER))
                .contains("key is unreadable");
        assertThat(objection(Authority.create("kubernetes", NOW).issue(SERVER, NOW), SERVER))
                .contains("another CA");
        assertThat(objection(new Credential(held.certificate(), Keys.newSigningKey()), SERVER))
                .contains("does not match");
        assertThat(objection(held, ADMIN)).contains("subject");
        assertThat(objection(held, new Identity("api", List.of(), SERVER.names(), true, true)))
                .contains("usages");
        assertThat(objection(held, server("node2", "127.0.0.1", "fd00::1")))
                .isEqualTo("its names lack node2 and still include node1");
    }

    @Test
    void aPersonsCertificateLastsAYearAndIsRenewedWithAThirdLeft() {
        Identity person = ADMIN.ofPerson();
        Credential held = authority.issue(person, NOW);
        assertThat(authority.objection(held, person, day(242))).isEmpty();
        assertThat(authority.objection(held, person, day(244)).orElseThrow()).contains("expires");
        assertThat(authority.objection(held, person, day(366)).orElseThrow()).contains("expired");
        assertThat(authority.objection(authority.issue(person, day(3600)), person, day(3649)))
                .isEmpty();
    }

    @Test
    void aDaemonsCertificateLastsAsLongAsItsAuthorityAndAShorterOneIsReplacedAtOnce() {
        assertThat(authority.objection(authority.issue(ADMIN, NOW), ADMIN, day(3649)))
                .isEmpty();
        assertThat(authority.objection(authority.issue(ADMIN.ofPerson(), NOW), ADMIN, NOW))
                .isPresent();
    }

    @Test
    void neitherOutlivesTheAuthorityNorRenewsInVain() {
        Credential held = authority.issue(ADMIN, day(3640));
        assertThat(Authority.expiry(held.certificate()))
                .isPresent()
                .isEqualTo(Authority.expiry(authority.credential().certificate()));
        assertThat(authority.objection(held, ADMIN, day(3645))).isEmpty();
    }

    @Test
    void loadsOnlyAnAuthorityWithItsOwnKey() {
        Credential own = authority.credential();
        Credential leaf = authority.issue(ADMIN, NOW);
        assertThat(Authority.load(leaf)).isEmpty();
        assertThat(Authority.load(new Credential(own.certificate(), leaf.key())))
                .isEmpty();
        assertThat(Authority.load(new Credential(own.certificate().substring(0, 200), own.key())))
                .isEmpty();
    }

    @Test
    void readsKeysInOpenSslsOlderForms() throws Exception {
        Credential own = authority.credential();
        ECPrivateKey bare = ECPrivateKey.getInstance(inner(own.key()));
        byte[] sec1 = new ECPrivateKey(256, bare.getKey(), SECObjectIdentifiers.secp256r1).getEncoded();
        assertThat(Authority.load(new Credential(own.certificate(), new Secret(Pem.write("EC PRIVATE KEY", sec1)))))
                .isPresent();
        Secret rsa = Keys.newSigningKey();
        assertThat(Keys.publicKey(new Secret(Pem.write("RSA PRIVATE KEY", inner(rsa)))))
                .isEqualTo(Keys.publicKey(rsa));
        assertThat(Keys.publicKey(rsa).orElseThrow()).startsWith("-----BEGIN PUBLIC KEY-----\n");
        assertThat(Keys.publicKey(own.key())).isEmpty();
    }

    @Test
    void findsEachHalfAmongOtherBlocksHoweverTheFileWasSaved() throws IOException {
        Credential own = authority.credential();
        String parameters = Pem.write("EC PARAMETERS", SECObjectIdentifiers.secp256r1.getEncoded());
        String both = ("\uFEFF" + own.certificate() + "a remark\n" + parameters
                        + own.key().reveal())
                .replace("\n", "\r\n");
        assertThat(Authority.load(new Credential(both, new Secret(both)))).isPresent();
        assertThat(Authority.expiry(own.key().reveal() + own.certificate())).isPresent();
        assertThat(Authority.expiry(own.certificate().indent(4))).isPresent();
    }

    @Test
    void encryptionKeysAre32RandomBytes() {
        Secret key = Keys.newEncryptionKey();
        assertThat(Base64.getDecoder().decode(key.reveal())).hasSize(32);
        assertThat(Keys.newEncryptionKey()).isNotEqualTo(key);
    }

    private static byte[] inner(Secret key) {
        return PrivateKeyInfo.getInstance(Pem.key(key).orElseThrow().getEncoded())
                .getPrivateKey()
                .getOctets();
    }

    private String objection(Credential held, Identity wanted) {
        return authority.objection(held, wanted, NOW).orElseThrow();
    }

    private String handshake(Identity server, Identity client) throws Exception {
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try (SSLServerSocket listener =
                (SSLServerSocket) context(server).getServerSocketFactory().createServerSocket(0, 1, loopback)) {
            listener.setNeedClientAuth(true);
            Future<String> peer = thread.submit(() -> {
                try (SSLSocket accepted = (SSLSocket) listener.accept()) {
                    accepted.startHandshake();
                    return accepted.getSession().getPeerPrincipal().getName();
                }
            });
            try (SSLSocket socket =
                    (SSLSocket) context(client).getSocketFactory().createSocket("127.0.0.1", listener.getLocalPort())) {
                SSLParameters parameters = socket.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                socket.setSSLParameters(parameters);
                try {
                    socket.startHandshake();
                } catch (SocketException e) {
                    // The server hung up first, and holds the reason.
                    return peer.get();
                }
                return peer.get();
            }
        } finally {
            thread.shutdownNow();
        }
    }

    private SSLContext context(Identity identity) throws Exception {
        Credential own = authority.issue(identity, NOW);
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("own", Pem.key(own.key()).orElseThrow(), new char[0], new Certificate[] {x509(own)});
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[0]);
        store.deleteEntry("own");
        store.setCertificateEntry("ca", x509(authority.credential()));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private static Identity server(String... names) {
        return new Identity("api", List.of(), List.of(names), true, false);
    }

    private static Clock day(int days) {
        return Clock.offset(NOW, Duration.ofDays(days));
    }

    private static X509Certificate x509(Credential credential) {
        return Pem.certificate(credential.certificate()).orElseThrow();
    }
}
