package provision.ssh;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.PublicKey;
import java.util.Base64;
import net.schmizz.sshj.common.Buffer;
import org.apache.commons.codec.digest.DigestUtils;

/** A public key as known_hosts writes it. */
record SshKey(String type, String base64) {
    static SshKey of(PublicKey key) {
        return of(new Buffer.PlainBuffer().putPublicKey(key).getCompactData());
    }

    /** @throws IllegalArgumentException if the bytes do not start with a type */
    static SshKey of(byte[] blob) {
        int length = blob.length < 4 ? -1 : ByteBuffer.wrap(blob).getInt();
        if (length < 0 || length >= blob.length - 4) {
            throw new IllegalArgumentException("not a public key");
        }
        return new SshKey(
                new String(blob, 4, length, StandardCharsets.US_ASCII),
                Base64.getEncoder().encodeToString(blob));
    }

    String fingerprint() {
        byte[] digest = DigestUtils.sha256(Base64.getDecoder().decode(base64));
        return "SHA256:" + Base64.getEncoder().withoutPadding().encodeToString(digest);
    }

    @Override
    public String toString() {
        return type + " " + fingerprint();
    }
}
