package provision.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;

/**
 * The typed, validated cluster that an inventory means.
 * @param name {@code cluster_name}, or ""
 * @param nodes in inventory order; bastions and build hosts are not among them
 * @param versions what the inventory asks for, without "v", by variable such as {@code kube_version}
 * @param extraNames {@code supplementary_addresses_in_ssl_keys}
 * @param binaryPaths the {@code artifacts} entries that name a local file, by binary
 * @param binarySums the {@code sha256} of those entries that give one, in lower case
 * @param origins where each cluster-wide variable that is set was written
 */
public record Cluster(
        String name,
        List<Node> nodes,
        Network network,
        Map<String, String> versions,
        @Nullable Endpoint loadBalancer,
        List<String> extraNames,
        @Nullable Path artifactsDir,
        Map<String, Path> binaryPaths,
        Map<String, String> binarySums,
        Downloads downloads,
        Builds builds,
        Serial serial,
        AddOnSettings addOns,
        Map<String, Origin> origins) {

    public List<Node> with(Role role) {
        return nodes.stream().filter(node -> node.is(role)).toList();
    }

    public Cluster withNodes(List<Node> others) {
        return with(others, network, addOns);
    }

    public Cluster withNetwork(Network other) {
        return with(nodes, other, addOns);
    }

    public Cluster enforcing(boolean on) {
        return with(nodes, network, addOns.enforcing(on));
    }

    /** Whether an add-on enforces NetworkPolicy for a network that does not. */
    public boolean hasEnforcer() {
        return network.plugin().lacksPolicy() && addOns.enforcement().orElse(true);
    }

    /** Where the operator finds any apiserver: at the load balancer, else at the floating address. */
    public @Nullable Endpoint front() {
        return loadBalancer != null || addOns.floatingAddress().isEmpty()
                ? loadBalancer
                : new Endpoint(addOns.floatingAddress(), network.apiPort());
    }

    private Cluster with(List<Node> others, Network plan, AddOnSettings extras) {
        return new Cluster(
                name,
                others,
                plan,
                versions,
                loadBalancer,
                extraNames,
                artifactsDir,
                binaryPaths,
                binarySums,
                downloads,
                builds,
                serial,
                extras,
                origins);
    }

    public @Nullable Origin origin(String variable) {
        return origins.get(variable);
    }
}
