package provision.host;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A daemon, described once for every init system. Each is kept from the OOM killer and from swap.
 *
 * @param after the services that start before it at boot; stopping one of them never stops this one
 * @param ownsContainers whether its children live in cgroups of their own and outlive it
 * @param account empty for root
 * @param lifespan how long one process may run before it is replaced
 * @param peers the addresses to which systemd confines its traffic; empty for any
 */
public record ServiceSpec(
        String name,
        String description,
        List<String> command,
        Map<String, String> environment,
        List<String> after,
        boolean ownsContainers,
        ServiceSecrets secrets,
        Optional<Account> account,
        Optional<Duration> lifespan,
        List<String> peers) {
    /** The kubelet's own. The best that it gives a pod is -997, and at -1000 a leak could only end in a panic. */
    static final int OOM_SCORE = -999;

    /**
     * A user, with the group of that name.
     *
     * @param folders become the user's before each start, while no process of root's can add to them
     * @param trees likewise, with all that they hold; links are not followed
     */
    public record Account(String user, List<String> folders, List<String> trees) {
        /** The commands that hand them over. Each fails where its path does not exist yet. */
        List<List<String>> handover() {
            String owner = user + ":" + user;
            return Stream.concat(
                            folders.stream().map(path -> List.of("/bin/chown", owner, path)),
                            trees.stream().map(path -> List.of("/bin/chown", "-R", owner, path)))
                    .toList();
        }
    }

    /** One that has no secrets, and runs as root for as long as it likes. */
    public ServiceSpec(
            String name,
            String description,
            List<String> command,
            Map<String, String> environment,
            List<String> after,
            boolean ownsContainers) {
        this(
                name,
                description,
                command,
                environment,
                after,
                ownsContainers,
                ServiceSecrets.NONE,
                Optional.empty(),
                Optional.empty(),
                List.of());
    }

    public ServiceSpec running(List<String> words) {
        return new ServiceSpec(
                name, description, words, environment, after, ownsContainers, secrets, account, lifespan, peers);
    }

    public ServiceSpec keeping(ServiceSecrets hidden) {
        return new ServiceSpec(
                name, description, command, environment, after, ownsContainers, hidden, account, lifespan, peers);
    }

    public ServiceSpec as(Account user) {
        return new ServiceSpec(
                name,
                description,
                command,
                environment,
                after,
                ownsContainers,
                secrets,
                Optional.of(user),
                lifespan,
                peers);
    }

    public ServiceSpec replacedAfter(Duration time) {
        return new ServiceSpec(
                name,
                description,
                command,
                environment,
                after,
                ownsContainers,
                secrets,
                account,
                Optional.of(time),
                peers);
    }

    public ServiceSpec confinedTo(List<String> addresses) {
        return new ServiceSpec(
                name, description, command, environment, after, ownsContainers, secrets, account, lifespan, addresses);
    }

    /** The file that holds its secrets. */
    public String secretsPath() {
        return secretsPath(name);
    }

    public static String secretsPath(String service) {
        return "/etc/provision/" + service + ".env";
    }
}
