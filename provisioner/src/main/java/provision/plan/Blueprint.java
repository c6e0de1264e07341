package provision.plan;

import java.util.List;
import provision.cluster.Cluster;
import provision.cluster.Node;

/**
 * All that a cluster runs.
 *
 * @param parts the network's are among them
 */
public record Blueprint(List<Installable> parts, PodNetwork network) {
    public List<Installable> on(Cluster cluster, Node node) {
        return parts.stream().filter(part -> part.runsOn(cluster, node)).toList();
    }

    public List<String> binaries(Cluster cluster, Node node) {
        return on(cluster, node).stream()
                .flatMap(part -> part.binaries().stream())
                .toList();
    }

    public List<String> images(Cluster cluster, Node node) {
        return on(cluster, node).stream()
                .flatMap(part -> part.images().stream())
                .toList();
    }
}
