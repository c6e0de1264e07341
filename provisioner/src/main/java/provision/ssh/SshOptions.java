package provision.ssh;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What holds for every connection of a run.
 *
 * @param knownHosts the only known_hosts file to read and add to; null for OpenSSH's
 * @param home the folder that holds {@code .ssh}
 * @param environment read for {@code SSH_AUTH_SOCK} and {@code USER}
 * @param trace takes one line for each step, from any thread; never a script or a secret
 */
public record SshOptions(
        @Nullable Path knownHosts,
        boolean acceptNewHostKeys,
        Prompter prompter,
        Path home,
        Map<String, String> environment,
        Consumer<String> trace) {}
