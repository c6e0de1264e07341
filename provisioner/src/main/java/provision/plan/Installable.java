package provision.plan;

import java.util.List;
import provision.cluster.Cluster;
import provision.cluster.Node;

/**
 * Something that the cluster runs on its hosts. Downloads, bundles, port checks, path tests, firewall rules, kernel
 * checks and {@code reset} all derive from this description.
 */
public interface Installable {
    /** For a service, also the name that its init system knows. */
    String name();

    default boolean runsOn(Cluster cluster, Node node) {
        return node.runsPods();
    }

    /** Named as in {@code artifacts_dir}. They depend on no host, since {@code bundle} may reach none. */
    default List<String> binaries() {
        return List.of();
    }

    /** Upstream's manifests and charts, named as in {@code artifacts_dir}. They stay on the controller. */
    default List<String> documents() {
        return List.of();
    }

    /** By the last part of their names, or by a whole reference with its tag. */
    default List<String> images() {
        return List.of();
    }

    /** It must not read artifacts: {@code reset} has none. */
    default Footprint footprint(Site site, Machine host) {
        return Footprint.NONE;
    }
}
