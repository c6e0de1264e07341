package provision.addons;

import org.jspecify.annotations.Nullable;
import provision.cluster.Cluster;
import provision.diagnostic.Origin;
import provision.plan.Installable;

/** What a set of objects is yet to be made from: an add-on of ours, or a chart of the user's. */
public sealed interface Unrendered extends Installable permits AddOn, UsersChart {
    /** Throws a failure if its files or values are at fault. */
    ObjectSet render(Renderer renderer) throws InterruptedException;

    /** The line of the inventory that asks for it. */
    @Nullable
    Origin origin(Cluster cluster);

    default boolean needsHelm() {
        return documents().stream().anyMatch(name -> name.endsWith(".tgz"));
    }
}
