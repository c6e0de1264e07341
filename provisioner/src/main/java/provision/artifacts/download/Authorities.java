package provision.artifacts.download;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import provision.cluster.ContainerRuntime;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.io.FileError;
import provision.pki.Pem;

/**
 * Java's own CAs, those of {@code SSL_CERT_FILE}, and what the inventory delivers for a registry: a company's proxy or
 * mirror is rarely known to Java.
 */
final class Authorities {
    private Authorities() {}

    static SSLSocketFactory sockets(String file, ContainerRuntime.Tls tls) {
        try {
            if (file.isEmpty() && tls.files().findAny().isEmpty()) {
                return SSLContext.getDefault().getSocketFactory();
            }
            List<Certificate> trusted = new ArrayList<>(file.isEmpty() ? List.of() : ofFile(file));
            for (ContainerRuntime.Pem authority : tls.authorities()) {
                trusted.addAll(certificates(authority));
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init((KeyStore) null);
            trusted.addAll(List.of(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers()));
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : trusted) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
            trust.init(store);
            for (List<ContainerRuntime.Pem> pair : tls.client()) {
                Optional<PrivateKey> key =
                        Optional.ofNullable(pair.get(1).content()).flatMap(Pem::key);
                if (key.isPresent()) {
                    store.setKeyEntry(
                            "client" + store.size(),
                            key.get(),
                            new char[0],
                            certificates(pair.get(0)).toArray(Certificate[]::new));
                }
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, new char[0]);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new Failure(
                    Finding.error("download-certificate", "a registry's ca or client in the inventory cannot be read")
                            .seen(String.valueOf(e.getMessage()))
                            .fix("give PEM files: for client the certificate, then its key"));
        }
    }

    private static Collection<? extends Certificate> ofFile(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return CertificateFactory.getInstance("X.509").generateCertificates(in);
        } catch (IOException | GeneralSecurityException e) {
            throw new Failure(Finding.error("download-certificate", "SSL_CERT_FILE cannot be read as certificates")
                    .seen(file + ": " + FileError.describe(e))
                    .fix("point it at a PEM file of CA certificates, or unset it"));
        }
    }

    /** None for a file that only the nodes have. */
    private static Collection<? extends Certificate> certificates(ContainerRuntime.Pem pem)
            throws GeneralSecurityException {
        String text = Optional.ofNullable(pem.content())
                .map(Secret::reveal)
                .orElse("")
                .replaceAll("(?s)-----BEGIN [A-Z ]*KEY-----.*?KEY-----", "")
                .strip();
        return CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }
}
