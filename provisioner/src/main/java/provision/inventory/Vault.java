package provision.inventory;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Redaction;
import provision.diagnostic.Secret;

/** Opens what Ansible Vault has encrypted, and remembers what must therefore stay out of sight. */
public final class Vault {
    private final Supplier<List<Password>> source;
    private final Set<String> openedFiles = ConcurrentHashMap.newKeySet();
    private final Map<String, String> opened = new HashMap<>();
    private final Redaction redaction = new Redaction();
    private @Nullable List<Password> passwords;

    /** A password, with what findings call it. */
    public record Password(Secret secret, String source) {}

    /** The passwords are asked for only when something has to be decrypted. */
    public Vault(Supplier<List<Password>> source) {
        this.source = source;
    }

    public static Vault locked() {
        return new Vault(List::of);
    }

    /** Knows every secret that has been used so far. */
    public Redaction redaction() {
        return redaction;
    }

    /** The file's text, decrypted if need be. */
    String read(Path file) {
        String text = InputFile.read(file);
        if (!VaultEnvelope.holds(text)) {
            return text;
        }
        openedFiles.add(file.toString());
        return open(text, "the file", new Origin(file.toString(), 1, ""));
    }

    /** Whether this place lies in a file that is encrypted as a whole. */
    boolean covers(Origin origin) {
        return openedFiles.contains(origin.file());
    }

    /** Deriving a key is slow by design, and every host may share a value, so each is decrypted once. */
    synchronized String open(String text, String what, Origin origin) {
        return opened.computeIfAbsent(text, unused -> decrypt(VaultEnvelope.parse(text, what, origin), what, origin));
    }

    private String decrypt(VaultEnvelope envelope, String what, Origin origin) {
        if (passwords == null) {
            passwords = source.get();
        }
        String label = envelope.label().isEmpty() ? "" : " under the vault id " + envelope.label();
        if (passwords.isEmpty()) {
            throw new Failure(Finding.error("inventory-vault", what + " is encrypted, and no Vault password was given")
                    .seen("encrypted with Ansible Vault" + label)
                    .from(origin)
                    .fix("add --ask-vault-pass or --vault-password-file FILE, or set ANSIBLE_VAULT_PASSWORD_FILE"));
        }
        for (Password password : passwords) {
            Optional<String> plain = envelope.open(password.secret());
            if (plain.isPresent()) {
                return plain.get();
            }
        }
        throw new Failure(Finding.error("vault-password-wrong", "the Vault password does not open " + what)
                .seen("tried " + passwords.stream().map(Password::source).collect(Collectors.joining(", ")))
                .from(origin)
                .fix("give the password with which it was encrypted" + label
                        + "; if that is the one, the encrypted text has been altered"));
    }
}
