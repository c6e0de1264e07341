package provision.artifacts.download;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.io.FileError;

/** Java's own CAs, and those of {@code SSL_CERT_FILE}: a company's proxy or mirror is rarely known to Java. */
final class Authorities {
    private Authorities() {}

    static SSLSocketFactory sockets(String file) {
        try {
            if (file.isEmpty()) {
                return SSLContext.getDefault().getSocketFactory();
            }
            List<Certificate> trusted = new ArrayList<>();
            try (InputStream in = Files.newInputStream(Path.of(file))) {
                trusted.addAll(CertificateFactory.getInstance("X.509").generateCertificates(in));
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
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new Failure(Finding.error("download-certificate", "SSL_CERT_FILE cannot be read as certificates")
                    .seen(file + ": " + FileError.describe(e))
                    .fix("point it at a PEM file of CA certificates, or unset it"));
        }
    }
}
