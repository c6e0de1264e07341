package provision.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;

/**
 * What an inventory means, and all that is wrong with it.
 *
 * @param cluster null when errors make it meaningless
 */
public record ClusterReading(@Nullable Cluster cluster, List<Finding> findings) {}
