package provision.ssh;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;

/**
 * One SSH server on the way to a host, or the host itself, with every setting resolved.
 *
 * @param name what known_hosts calls it, without a port
 * @param knownAs the name as known_hosts writes it, with any port
 * @param family "inet", "inet6" or "any"
 * @param command the ProxyCommand that leads to it, with its tokens expanded; only a first hop has one
 * @param origins by Ansible variable; "" serves for the rest
 */
record Hop(
        String address,
        int port,
        String name,
        String knownAs,
        String family,
        @Nullable Secret command,
        Credentials credentials,
        Trust trust,
        Patience patience,
        Map<String, Origin> origins) {
    String endpoint() {
        return (address.contains(":") ? "[" + address + "]" : address) + ":" + port;
    }

    @Nullable
    Origin origin(String variable) {
        return origins.getOrDefault(variable, origins.get(""));
    }

    /**
     * What to log in with.
     *
     * @param configKeys from ssh_config, where a file that is missing is no fault
     * @param defaultKeys whether to try ~/.ssh/id_*
     * @param methods those that the options leave on
     * @param batch whether BatchMode forbids asking for a password or a code
     */
    record Credentials(
            String user,
            @Nullable Secret password,
            List<Path> keyFiles,
            List<Path> configKeys,
            boolean defaultKeys,
            List<Path> certificates,
            boolean identitiesOnly,
            @Nullable String agentSocket,
            Set<String> methods,
            boolean batch) {}

    /** Where host keys are looked up and saved, and what happens to a new one. */
    record Trust(List<Path> files, Path addTo, NewKeys newKeys, boolean hash) {}

    /** In seconds: for the connection and the greeting, between keep-alives, and of silence. */
    record Patience(int connect, int keepAlive, int silence) {}

    enum NewKeys {
        ASK,
        ACCEPT,
        REFUSE
    }
}
