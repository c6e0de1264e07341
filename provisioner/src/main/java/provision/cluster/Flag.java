package provision.cluster;

import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;

/**
 * One command-line flag.
 *
 * @param name without leading dashes
 * @param value null for a bare {@code --name}
 * @param origin where the user wrote it; null for one of ours
 */
public record Flag(
        String name, @Nullable String value, @Nullable Origin origin) {
    public String argument() {
        return "--" + name + (value == null ? "" : "=" + value);
    }
}
