package provision.inventory;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;

/** Ansible Vault's formats 1.1 and 1.2: a header, then salt, HMAC and AES-256-CTR text, written in hex twice. */
final class VaultEnvelope {
    private static final Pattern HEADER = Pattern.compile("\\$ANSIBLE_VAULT;1\\.[12];AES256(?:;(\\S+))?\\s");
    private static final int ROUNDS = 10_000;
    private static final int KEY = 32;
    private static final int BLOCK = 16;

    private final String label;
    private final byte[] salt;
    private final byte[] hmac;
    private final byte[] encrypted;

    private VaultEnvelope(String label, byte[] salt, byte[] hmac, byte[] encrypted) {
        this.label = label;
        this.salt = salt;
        this.hmac = hmac;
        this.encrypted = encrypted;
    }

    static boolean holds(String text) {
        return text.stripLeading().startsWith("$ANSIBLE_VAULT;");
    }

    static VaultEnvelope parse(String text, String what, Origin origin) {
        String whole = text.strip();
        Matcher header = HEADER.matcher(whole);
        if (!header.lookingAt()) {
            throw damaged(what, "it does not start with $ANSIBLE_VAULT;1.1;AES256 or its 1.2 form", origin);
        }
        HexFormat hex = HexFormat.of();
        try {
            byte[] body = hex.parseHex(whole.substring(header.end()).replaceAll("\\s", ""));
            List<byte[]> parts = new String(body, StandardCharsets.US_ASCII)
                    .lines()
                    .map(hex::parseHex)
                    .toList();
            if (parts.size() != 3
                    || parts.get(0).length == 0
                    || parts.get(1).length != KEY
                    || parts.get(2).length % BLOCK != 0) {
                throw damaged(what, "a part of the encrypted text is missing", origin);
            }
            return new VaultEnvelope(Objects.toString(header.group(1), ""), parts.get(0), parts.get(1), parts.get(2));
        } catch (IllegalArgumentException e) {
            throw damaged(what, "what follows the header is not whole pairs of hex digits", origin);
        }
    }

    /** The vault id of format 1.2, or nothing. */
    String label() {
        return label;
    }

    /** Empty if the password is another one. */
    Optional<String> open(Secret password) {
        try {
            byte[] keys = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(
                            new PBEKeySpec(password.reveal().toCharArray(), salt, ROUNDS, 8 * (2 * KEY + BLOCK)))
                    .getEncoded();
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(keys, KEY, KEY, "HmacSHA256"));
            if (!MessageDigest.isEqual(mac.doFinal(encrypted), hmac)) {
                return Optional.empty();
            }
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(
                    Cipher.DECRYPT_MODE,
                    new SecretKeySpec(keys, 0, KEY, "AES"),
                    new IvParameterSpec(keys, 2 * KEY, BLOCK));
            // Counter mode needs no padding, but Ansible adds PKCS #7's.
            byte[] padded = cipher.doFinal(encrypted);
            return Optional.of(
                    new String(padded, 0, padded.length - padded[padded.length - 1], StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java lacks a standard cipher", e);
        }
    }

    private static Failure damaged(String what, String seen, Origin origin) {
        return new Failure(Finding.error("vault-damaged", what + " is not in Ansible Vault's format")
                .seen(seen)
                .from(origin)
                .fix("restore it from version control, or paste all that ansible-vault printed once more"));
    }
}
