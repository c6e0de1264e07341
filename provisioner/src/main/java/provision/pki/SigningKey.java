package provision.pki;

import org.jspecify.annotations.Nullable;
import provision.diagnostic.Secret;

/** The key of service account tokens. A new one is made only when first needed, since that can take a second. */
public final class SigningKey {
    private @Nullable Secret pem;

    private SigningKey(@Nullable Secret pem) {
        this.pem = pem;
    }

    public static SigningKey of(Secret pem) {
        return new SigningKey(pem);
    }

    public static SigningKey fresh() {
        return new SigningKey(null);
    }

    public synchronized Secret pem() {
        if (pem == null) {
            pem = Keys.newSigningKey();
        }
        return pem;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SigningKey key && pem().equals(key.pem());
    }

    @Override
    public int hashCode() {
        return pem().hashCode();
    }
}
