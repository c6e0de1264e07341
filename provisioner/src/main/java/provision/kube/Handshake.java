package provision.kube;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** Whether this machine reaches a cluster by itself. A private address may be something else's here, hence the TLS. */
public final class Handshake {
    private static final int MILLIS = 2000;

    private Handshake() {}

    /** Whether the server shows a certificate of this authority. Nothing is sent to it beyond the handshake. */
    public static boolean succeeds(String address, int port, String authorityPem) {
        try (Socket plain = new Socket(Proxy.NO_PROXY)) {
            plain.connect(new InetSocketAddress(address, port), MILLIS);
            plain.setSoTimeout(MILLIS);
            try (SSLSocket socket =
                    (SSLSocket) trusting(authorityPem).getSocketFactory().createSocket(plain, address, port, true)) {
                socket.startHandshake();
                return true;
            }
        } catch (IOException | GeneralSecurityException unreachable) {
            return false;
        }
    }

    private static SSLContext trusting(String authorityPem) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate authority : CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(authorityPem.getBytes(StandardCharsets.UTF_8)))) {
            store.setCertificateEntry("authority" + store.size(), authority);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
