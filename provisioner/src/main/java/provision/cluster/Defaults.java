package provision.cluster;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Secret;

/** What {@code -u}, {@code --private-key}, {@code -k} and {@code -K} give. As in Ansible, variables win over it. */
public record Defaults(
        @Nullable String user,
        @Nullable Path keyFile,
        @Nullable Secret password,
        @Nullable Secret becomePassword) {
    public static final Defaults NONE = new Defaults(null, null, null, null);
}
