package provision.cluster;

import provision.inventory.Inventory;

/** Works out the cluster that an inventory means. */
public final class ClusterReader {
    private ClusterReader() {}

    public static ClusterReading read(Inventory inventory, Defaults defaults) {
        throw new UnsupportedOperationException();
    }
}
