package provision.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Endpoint;
import provision.cluster.Node;
import provision.cluster.Role;

/**
 * A socket that a service opens.
 *
 * @param protocol "tcp" or "udp"
 * @param access empty if only the host itself uses it
 */
public record Listener(String service, String protocol, Endpoint at, Optional<Access> access) {
    public static final String ANY = "0.0.0.0";
    public static final String LOOPBACK = "127.0.0.1";
    private static final Pattern ENDPOINT = Pattern.compile("(?:https?://)?(\\[.*]|[^:/]*)(?::(\\d{1,5}))?/?");

    /**
     * Who connects from other hosts.
     *
     * @param purpose what the firewall's changes call the port
     * @param clients a host counts as the first of these that it is among
     */
    public record Access(String purpose, Reach reach, List<Client> clients) {
        public Access(String purpose, Reach reach, Client... clients) {
            this(purpose, reach, List.of(clients));
        }
    }

    /** To whom a firewall opens a port. */
    public enum Reach {
        ANYONE,
        /** Nodes and pods: anyone, once there is a second node. */
        CLUSTER,
        /** The host's subnet, and single clients beyond it. */
        SUBNET,
        /** Each client's address, and the pod range. */
        WITHIN,
        /** Each client's address, and no other. */
        SOURCES
    }

    /**
     * Hosts that connect.
     *
     * @param ifBlocked completes "traffic is blocked, so"
     * @param ring whether each is tested only against its two neighbours, as all pairs would be too many
     * @param dispensable whether a cluster has shown that it runs without the path from a host
     */
    public record Client(Set<Role> roles, String ifBlocked, boolean ring, Predicate<Machine> dispensable) {
        public static Client of(Role role, String ifBlocked) {
            return new Client(Set.of(role), ifBlocked, false, host -> false);
        }

        public static Client nodes(String ifBlocked) {
            return new Client(Role.NODES, ifBlocked, false, host -> false);
        }

        public Client inRing() {
            return new Client(roles, ifBlocked, true, dispensable);
        }

        public Client dispensableIf(Predicate<Machine> proven) {
            return new Client(roles, ifBlocked, ring, proven);
        }

        public boolean includes(Node node) {
            return roles.equals(Role.NODES) ? node.runsPods() : roles.stream().anyMatch(node::is);
        }
    }

    /**
     * From a flag's value: a URL, or an address with or without a port. None for port 0, which turns a listener off, or
     * for a malformed value, which is the flag check's to report.
     */
    public static List<Listener> tcp(String service, String endpoint, int usualPort) {
        Matcher parts = ENDPOINT.matcher(endpoint.replaceFirst("^(::|\\[::])(?=:|$)", ANY));
        if (endpoint.isEmpty() || !parts.matches()) {
            return List.of();
        }
        String address = parts.group(1).isEmpty() ? ANY : parts.group(1).replace("localhost", LOOPBACK);
        int port = parts.group(2) == null ? usualPort : Integer.parseInt(parts.group(2));
        return port == 0
                ? List.of()
                : List.of(new Listener(service, "tcp", new Endpoint(address, port), Optional.empty()));
    }

    public static List<Listener> udp(String service, int port) {
        return List.of(new Listener(service, "udp", new Endpoint(ANY, port), Optional.empty()));
    }

    /** The same listeners, of which other hosts use the first that is not on loopback. */
    public static List<Listener> exposed(List<Listener> listeners, Access access) {
        Optional<Listener> outer = listeners.stream()
                .min(Comparator.comparing(each -> each.at.address().equals(LOOPBACK)));
        return listeners.stream()
                .map(each -> outer.equals(Optional.of(each))
                        ? new Listener(each.service, each.protocol, each.at, Optional.of(access))
                        : each)
                .toList();
    }

    /** The same listeners, which serve metrics to the cluster's nodes and pods wherever they are not on loopback. */
    public static List<Listener> scraped(List<Listener> listeners) {
        return listeners.stream()
                .flatMap(each -> each.at.address().equals(LOOPBACK)
                        ? Stream.of(each)
                        : exposed(
                                List.of(each),
                                new Access(
                                        each.service + "'s metrics",
                                        Reach.WITHIN,
                                        Client.nodes("its metrics cannot be scraped")
                                                .inRing()
                                                .dispensableIf(any -> true)))
                                .stream())
                .toList();
    }

    public String label() {
        return protocol.toUpperCase(Locale.ROOT) + " " + at.port();
    }
}
