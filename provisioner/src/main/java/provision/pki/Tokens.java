package provision.pki;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.util.Base64;
import org.apache.commons.codec.digest.DigestUtils;
import provision.diagnostic.Secret;

/** Service account tokens, as far as telling and changing their signer goes. */
public final class Tokens {
    private Tokens() {}

    /** What the apiserver calls the key in a token's header. */
    public static String keyId(Secret signingKey) {
        String pem = Keys.publicKey(signingKey).orElseThrow();
        return encode(DigestUtils.sha256(Base64.getMimeDecoder().decode(pem.replaceAll("-----.*-----", ""))));
    }

    /** Whether a token says that this key signed it. Its header is enough. */
    public static boolean names(String start, String keyId) {
        String header = start.replaceFirst("(?s)[^\\w-].*", "");
        byte[] json = Base64.getUrlDecoder().decode(header.substring(0, header.length() / 4 * 4));
        return new String(json, StandardCharsets.ISO_8859_1).contains(keyId);
    }

    /** The same claims under another key. */
    public static Secret resigned(Secret token, Secret signingKey) {
        String header = "{\"alg\":\"RS256\",\"kid\":\"" + keyId(signingKey) + "\"}";
        String text = encode(header.getBytes(StandardCharsets.US_ASCII)) + "."
                + token.reveal().split("\\.", -1)[1];
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(Pem.key(signingKey).orElseThrow());
            signature.update(text.getBytes(StandardCharsets.US_ASCII));
            return new Secret(text + "." + encode(signature.sign()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot sign a token", e);
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
