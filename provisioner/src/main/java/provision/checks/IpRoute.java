package provision.checks;

import java.util.List;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.host.HostFacts;

/** A line of {@code ip route} that has a destination of its own, which a default route has not. */
record IpRoute(Cidr range, String line) {
    static List<IpRoute> of(HostFacts facts) {
        // The destination comes first, or after a type such as "blackhole".
        return facts.routes().stream()
                .filter(line -> !line.contains("default") && !line.contains("nexthop"))
                .flatMap(line -> Stream.of(line.split(" ", -1))
                        .limit(2)
                        .flatMap(word -> Cidr.parse(word).stream())
                        .map(range -> new IpRoute(range, line)))
                // A VPN takes the default route over as two halves.
                .filter(route -> route.range().prefix() > 1)
                .toList();
    }

    /** The word after a keyword such as "dev", or "". */
    String after(String keyword) {
        List<String> words = List.of(line.split(" ", -1));
        int at = words.indexOf(keyword);
        return at < 0 || at + 1 == words.size() ? "" : words.get(at + 1);
    }

    /** Whether it reaches its range without a router. */
    boolean direct() {
        return after("via").isEmpty() && !after("dev").isEmpty();
    }
}
