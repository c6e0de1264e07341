package provision.host;

import java.time.Duration;
import java.time.Instant;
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
 * @param missingTools those of the tools that some role or setting needs which are not on the PATH
 * @param packager apt-get, dnf, yum or zypper; "" if it has none of them, or none that could write to /usr
 * @param readOnlyUsr whether /usr cannot be written, as on systems that are updated as an image
 * @param confining whether our containerd is set to give pods SELinux labels
 * @param instance the same for two logins to one running system; "" if that could not be read
 * @param clock how far its clock is ahead of the controller's, if that was measured
 * @param served our services that have been healthy here at some time
 * @param outdated those of them that are still defined as an earlier release left them
 * @param verified whether nothing had changed here since {@code verify} passed
 * @param verifyFailed whether {@code verify} has failed, and not passed here since
 * @param midRollout whether the node's turn in a rollout has begun, and has neither passed nor been taken back
 * @param maintenance how far a {@code reboot} or {@code restart} that has not ended came here; else ""
 * @param playbook the file name of the playbook that it was last set up with; "" for the built-in one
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
        List<String> searchDomains,
        List<String> missingTools,
        List<String> served,
        List<String> outdated,
        boolean verified,
        boolean verifyFailed,
        boolean midRollout,
        String maintenance,
        String playbook,
        String packager,
        boolean readOnlyUsr,
        boolean confining,
        boolean networkManager,
        String instance,
        Optional<Lead> clock) {

    /** A global IPv4 address on a link. */
    public record Address(String link, String ip, int prefix, int mtu) {}

    /** The host read its clock at some moment of a round trip, so its lead is known only between two bounds. */
    public record Lead(Duration least, Duration most) {}

    /** The same probe, read with the controller's times before and after it ran. */
    public static Probe<HostFacts> probe(Instant asked, Instant answered) {
        return Probe.of(Script.of("facts"), text -> parse(text + "\nasked " + asked + "\nanswered " + answered));
    }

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
                fields.all("search").stream()
                        .flatMap(line -> Stream.of(line.strip().split("\\s+")))
                        .filter(domain -> domain.matches("\\w.*"))
                        .toList(),
                fields.all("missing"),
                fields.all("served"),
                fields.all("outdated"),
                fields.one("verified").equals("yes"),
                fields.one("verify-failed").equals("yes"),
                fields.one("mid-rollout").equals("yes"),
                fields.one("maintenance"),
                fields.one("playbook"),
                fields.one("packager"),
                fields.one("usr").equals("read-only"),
                fields.one("confining").equals("yes"),
                fields.one("networkmanager").equals("yes"),
                fields.one("instance"),
                lead(fields));
    }

    private static Optional<Lead> lead(Fields fields) {
        String seconds = fields.one("time");
        if (!seconds.matches("\\d{1,12}\\.\\d+") || fields.one("asked").isEmpty()) {
            return Optional.empty();
        }
        Instant time = Instant.ofEpochMilli(Math.round(Double.parseDouble(seconds) * 1000));
        return Optional.of(new Lead(
                Duration.between(Instant.parse(fields.one("answered")), time),
                Duration.between(Instant.parse(fields.one("asked")), time)));
    }

    /** Clones of a running VM share their instance too, but not their addresses. */
    public boolean sameSystem(HostFacts other) {
        return !instance.isEmpty() && instance.equals(other.instance) && addresses.equals(other.addresses);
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
