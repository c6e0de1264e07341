package provision.ssh;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Secret;
import provision.diagnostic.SecretNames;
import provision.diagnostic.SecretText;

/**
 * Where the inventory and ssh_config together lead.
 *
 * @param address the name or address that is dialled, which is no alias
 * @param direct whether no jump host or ProxyCommand lies between
 * @param login the arguments with which OpenSSH's client takes the same way; they hold no password
 */
public record Route(String address, boolean direct, List<String> login) {
    /** Nested ProxyCommands, because -J hands neither keys nor known_hosts files to a jump host. */
    static Route of(List<Hop> hops) {
        Secret first = hops.get(0).command();
        String proxy = first == null ? null : printable(first);
        for (int i = 0; i < hops.size() - 1; i++) {
            proxy = "ssh -W " + ShellWords.quote(hops.get(i + 1).endpoint()) + " "
                    + ShellWords.join(login(hops.get(i), proxy));
        }
        Hop host = hops.get(hops.size() - 1);
        return new Route(host.address(), proxy == null, login(host, proxy));
    }

    private static String printable(Secret command) {
        // Any program may be named, so a telling word is enough, whatever follows it.
        String text = command.reveal();
        boolean secret = SecretText.holds(text)
                || Stream.of(text.split("[\\s=]+")).anyMatch(word -> !word.contains("/") && SecretNames.matches(word));
        return secret ? "YOUR-PROXY-COMMAND" : text;
    }

    private static List<String> login(Hop hop, @Nullable String proxy) {
        // Without "none", an ssh_config that exempts only the bastion's alias would send it through itself.
        List<String> words =
                new ArrayList<>(List.of("-o", "ProxyCommand=" + (proxy == null ? "none" : proxy.replace("%", "%%"))));
        if (hop.port() != 22) {
            words.addAll(List.of("-p", Integer.toString(hop.port())));
        }
        Hop.Credentials credentials = hop.credentials();
        Stream.concat(
                        credentials.keyFiles().stream(),
                        credentials.configKeys().stream().filter(Files::exists))
                .forEach(key -> words.addAll(List.of("-i", key.toAbsolutePath().toString())));
        credentials.certificates().forEach(file -> words.addAll(List.of("-o", "CertificateFile=" + option(file))));
        if (!hop.name().equalsIgnoreCase(hop.address())) {
            words.addAll(List.of("-o", "HostKeyAlias=" + hop.name()));
        }
        List<Path> files = hop.trust().files().stream().filter(Files::exists).toList();
        if (!files.stream().allMatch(Route::usual)) {
            words.addAll(List.of(
                    "-o",
                    files.stream().map(Route::option).collect(Collectors.joining(" ", "UserKnownHostsFile=", ""))));
        }
        words.add(credentials.user() + "@" + hop.address());
        return List.copyOf(words);
    }

    private static boolean usual(Path knownHosts) {
        return Stream.of(".ssh/known_hosts", ".ssh/known_hosts2", "/etc/ssh/ssh_known_hosts")
                .anyMatch(knownHosts::endsWith);
    }

    private static String option(Path file) {
        String path = file.toAbsolutePath().toString();
        return path.contains(" ") ? '"' + path + '"' : path;
    }
}
