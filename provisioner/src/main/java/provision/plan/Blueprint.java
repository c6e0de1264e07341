package provision.plan;

import java.util.List;
import provision.cluster.Cluster;
import provision.cluster.Node;

/**
 * All that a cluster runs.
 *
 * @param parts the network's are among them
 * @param playbook the file name of the user's, which may add to it; "" for the built-in one
 */
public record Blueprint(List<Installable> parts, PodNetwork network, String playbook) {
    public Blueprint withPlaybook(String name) {
        return new Blueprint(parts, network, name);
    }

    public Blueprint withParts(List<Installable> others) {
        return new Blueprint(others, network, playbook);
    }

    /** Those of one class. */
    public <T> List<T> all(Class<T> kind) {
        return parts.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public List<String> documents(Cluster cluster, Node node) {
        return on(cluster, node).stream()
                .flatMap(part -> part.documents().stream())
                .toList();
    }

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
                .distinct()
                .toList();
    }
}
