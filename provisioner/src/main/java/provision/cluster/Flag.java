package provision.cluster;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.diagnostic.SecretNames;

/**
 * One command-line flag.
 *
 * @param name without leading dashes
 * @param value null for a bare {@code --name}
 * @param origin where the user wrote it; null for one of ours
 * @param concealed whether Vault or a password went into its variable, or into its content
 * @param content that of the file which the value names, where the inventory delivers it
 */
public record Flag(
        String name,
        @Nullable String value,
        @Nullable Origin origin,
        boolean concealed,
        @Nullable Secret content) {
    public Flag(String name, @Nullable String value, @Nullable Origin origin, boolean concealed) {
        this(name, value, origin, concealed, null);
    }

    public Flag(String name, @Nullable String value, @Nullable Origin origin) {
        this(name, value, origin, false);
    }

    /** Whether the user's value must stay out of a service's definition. A URL may carry a password before its "@". */
    public boolean secret() {
        return origin != null
                && content == null
                && value != null
                && !value.isEmpty()
                && (concealed || SecretNames.holds("--" + name, value) || value.contains("@") || hasSecretItem(value));
    }

    private static boolean hasSecretItem(String list) {
        return Stream.of(list.split("[,;&?\\s]", -1))
                .map(item -> item.split("=", 2))
                .anyMatch(item -> item.length == 2 && SecretNames.holds(item[0], item[1]));
    }

    public String argument() {
        return "--" + name + (value == null ? "" : "=" + value);
    }
}
