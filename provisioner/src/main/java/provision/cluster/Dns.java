package provision.cluster;

import java.util.List;
import java.util.Map;

/**
 * What the inventory adds to the cluster's DNS.
 *
 * @param upstream empty for the resolvers of the node
 * @param hosts in the form of /etc/hosts
 * @param replicas 0 to have it follow the number of nodes
 * @param resources of CoreDNS's container
 * @param cache the Corefile's lines for that
 * @param directives its further lines
 */
public record Dns(
        List<String> upstream,
        List<String> search,
        List<Zone> zones,
        String hosts,
        int replicas,
        Map<String, Object> resources,
        String clusterZones,
        List<String> clusterOptions,
        List<String> forwardOptions,
        String cache,
        List<String> directives) {

    /** Names that other servers answer for. */
    public record Zone(List<String> names, List<String> servers, long cache, List<String> rewrites) {}
}
