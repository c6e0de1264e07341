package provision.cli;

import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Clock;
import javax.crypto.Cipher;
import provision.kube.Documents;
import provision.pki.Authority;

/** Has a second core load the slow libraries that every run needs, while the first reads the inventory. */
final class WarmUp {
    private WarmUp() {}

    static void start(Clock clock) {
        Thread thread = new Thread(() -> load(clock), "warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static void load(Clock clock) {
        try {
            Cipher.getInstance("AES/GCM/NoPadding");
            KeyPairGenerator.getInstance("X25519").generateKeyPair();
            Authority.load(Authority.create("warm-up", clock).credential());
            Documents.parse(Documents.json(Documents.map("warm", true)));
        } catch (GeneralSecurityException | RuntimeException unavailable) {
            // Whoever needs it reports it.
        }
    }
}
