package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import provision.kube.Documents;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Identity;

/** A lab host with what a company runs beside a cluster: a registry with TLS and a password, a name server and an issuer of tokens. */
final class Company {
    static final String PASSWORD = "pull \"me\" 4ever";

    final Authority authority = Authority.create("company", Clock.systemUTC());
    final Credential client =
            authority.issue(new Identity("node", List.of(), List.of(), false, true), Clock.systemUTC());

    private final LabHost host;
    private final KeyPair signer;

    Company(LabHost host) throws GeneralSecurityException {
        this.host = host;
        KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
        keys.initialize(2048);
        signer = keys.generateKeyPair();
        LabPackages.install(host, "docker-registry dnsmasq-base openssl");
        Credential server = authority.issue(
                new Identity("company", List.of(), List.of(host.address()), true, false), Clock.systemUTC());
        host.run("mkdir -p /srv/www/.well-known; systemctl stop docker-registry");
        host.write("/srv/ca.crt", authority.credential().certificate());
        host.write("/srv/tls.pem", server.certificate() + server.key().reveal());
        host.write(
                "/srv/htpasswd",
                "puller:" + OpenBSDBCrypt.generate("2y", PASSWORD.toCharArray(), new SecureRandom().generateSeed(16), 4)
                        + "\n");
        host.write("/srv/registry.yaml", """
                version: 0.1
                storage: {filesystem: {rootdirectory: /srv/images}}
                http: {addr: ":5000", tls: {certificate: /srv/tls.pem, key: /srv/tls.pem, clientcas: [/srv/ca.crt]}}
                auth: {htpasswd: {realm: company, path: /srv/htpasswd}}
                """);
        host.write(
                "/srv/www/.well-known/openid-configuration",
                Documents.json(Map.of("issuer", issuer(), "jwks_uri", issuer() + "/keys")));
        host.write(
                "/srv/www/keys",
                Documents.json(Map.of(
                        "keys",
                        List.of(Map.of(
                                "kty",
                                "RSA",
                                "alg",
                                "RS256",
                                "e",
                                "AQAB",
                                "n",
                                encoded(((RSAPublicKey) signer.getPublic())
                                        .getModulus()
                                        .toByteArray()))))));
        host.run("""
                systemd-run docker-registry serve /srv/registry.yaml
                systemd-run --working-directory=/srv/www openssl s_server -quiet -WWW -accept 8443 -cert /srv/tls.pem
                systemd-run dnsmasq -k -R -h -p 5353 --address=/db.stub.example/192.0.2.7
                systemd-run dnsmasq -k -R -h -x /run/second.pid --local=/corp.example/ --host-record=wiki.corp.example,192.0.2.8""");
        Await.until(
                "the registry listens", () -> assertThat(host.listensOn(5000)).isTrue());
    }

    String address() {
        return host.address();
    }

    String registry() {
        return host.address() + ":5000";
    }

    String issuer() {
        return "https://" + host.address() + ":8443";
    }

    String token(String user) throws GeneralSecurityException {
        String signed = Stream.of(
                        Map.of("alg", "RS256"),
                        Map.of(
                                "iss",
                                issuer(),
                                "aud",
                                "kubernetes",
                                "sub",
                                user,
                                "exp",
                                Instant.now().plusSeconds(3600).getEpochSecond()))
                .map(part -> encoded(Documents.json(part).getBytes(StandardCharsets.UTF_8)))
                .collect(Collectors.joining("."));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(signer.getPrivate());
        signature.update(signed.getBytes(StandardCharsets.UTF_8));
        return signed + "." + encoded(signature.sign());
    }

    private static String encoded(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
