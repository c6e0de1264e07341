package provision.playbook;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import provision.diagnostic.Secret;
import provision.diagnostic.SecretText;
import provision.plan.TextFile;
import provision.ssh.Shell;

/**
 * What a file is to hold.
 *
 * @param text the same as text, unless it is binary or too large for a diff
 * @param secret whether a secret is known to be in it
 */
record Content(String sha256, Shell.Input bytes, Optional<Secret> text, boolean secret) {
    private static final int LARGEST_SHOWN = 256 << 10;

    static Content of(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return new Content(
                TextFile.sha256(text),
                () -> new ByteArrayInputStream(bytes),
                Optional.of(new Secret(text)).filter(secret -> bytes.length < LARGEST_SHOWN),
                SecretText.holds(text));
    }

    static Content of(Path file) throws IOException {
        try (DigestInputStream in = new DigestInputStream(Files.newInputStream(file), DigestUtils.getSha256Digest())) {
            String start = new String(in.readNBytes(LARGEST_SHOWN), StandardCharsets.UTF_8);
            boolean whole = in.transferTo(OutputStream.nullOutputStream()) == 0;
            return new Content(
                    HexFormat.of().formatHex(in.getMessageDigest().digest()),
                    () -> Files.newInputStream(file),
                    Optional.of(new Secret(start)).filter(secret -> whole && isText(start)),
                    isText(start) && SecretText.holds(start));
        }
    }

    static boolean isText(String decoded) {
        return decoded.indexOf(0) < 0 && decoded.indexOf(0xFFFD) < 0;
    }

    Content hidden() {
        return new Content(sha256, bytes, Optional.empty(), secret);
    }

    Content asSecret() {
        return new Content(sha256, bytes, Optional.empty(), true);
    }
}
