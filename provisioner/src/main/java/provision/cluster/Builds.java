package provision.cluster;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import provision.ssh.SshTarget;

/**
 * What is compiled from Go source, and where.
 *
 * @param recipes by binary
 * @param host the host in the group {@code build}; null for the controller
 */
public record Builds(Map<String, Recipe> recipes, @Nullable SshTarget host) {
    public static final Builds NONE = new Builds(Map.of(), null);
}
