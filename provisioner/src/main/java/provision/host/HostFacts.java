package provision.host;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a host is.
 *
 * @param arch as Go names it, such as amd64
 * @param families the ID and ID_LIKE of os-release
 * @param init systemd, upstart, or else the name of process 1
 * @param routes the main IPv4 table, as {@code ip route} prints it
 * @param resolvers the name servers of /etc/resolv.conf
 * @param upstreamResolvers those that systemd-resolved forwards to
 * @param missingTools those without which a host cannot even be looked at properly
 * @param served our services that have been healthy here at some time
 */
public record HostFacts(
        String system,
        String arch,
        String kernel,
        List<String> families,
        String release,
        String init,
        boolean container,
        int cgroupVersion,
        List<Address> addresses,
        List<String> routes,
        List<String> resolvers,
        List<String> upstreamResolvers,
        List<String> missingTools,
        List<String> served) {

    /** A global IPv4 address on a link. */
    public record Address(String link, String ip, int prefix, int mtu) {}

    public static Probe<HostFacts> probe() {
        return Probe.of(Script.of("facts"), HostFacts::parse);
    }

    public static HostFacts parse(String text) {
        Fields fields = Fields.parse(text, ' ');
        String machine = fields.one("arch");
        return new HostFacts(
                fields.one("system"),
                Map.of("x86_64", "amd64", "aarch64", "arm64").getOrDefault(machine, machine),
                fields.one("kernel"),
                List.of(fields.one("os").split(" ", -1)),
                fields.one("release"),
                fields.one("init"),
                fields.one("container").equals("yes"),
                Integer.parseInt(fields.one("cgroup")),
                fields.all("address").stream().map(HostFacts::address).toList(),
                fields.all("route"),
                fields.all("resolver"),
                fields.all("upstream"),
                fields.all("missing"),
                fields.all("served"));
    }

    private static Address address(String line) {
        String[] words = line.split(" ", -1);
        // A point-to-point address has no prefix of its own.
        String[] range = (words[1].contains("/") ? words[1] : words[1] + "/32").split("/", -1);
        return new Address(words[0], range[0], Integer.parseInt(range[1]), Integer.parseInt(words[2]));
    }

    /** The address that the default route sends from. */
    public Optional<Address> defaultAddress() {
        return routes.stream()
                .filter(route -> route.startsWith("default "))
                .flatMap(route -> Stream.concat(
                        addresses.stream().filter(address -> (route + " ").contains(" src " + address.ip() + " ")),
                        addresses.stream().filter(address -> (route + " ").contains(" dev " + address.link() + " "))))
                .findFirst();
    }
}
