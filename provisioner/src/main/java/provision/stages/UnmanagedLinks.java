package provision.stages;

import java.util.ArrayList;
import java.util.List;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;
import provision.plan.TextFile;

/** Tells NetworkManager to leave the pod network's links alone. It would otherwise take their addresses and routes. */
record UnmanagedLinks() implements Resource {
    // "+=" keeps the devices that other files list.
    private static final TextFile FILE = TextFile.of(
            "/etc/NetworkManager/conf.d/zz-provision.conf",
            "[keyfile]\nunmanaged-devices+=interface-name:cni0;interface-name:flannel*\n");

    @Override
    public String name() {
        return FILE.name();
    }

    @Override
    public List<Probe<?>> probes() {
        return FILE.probes();
    }

    @Override
    public List<Change> compare(Observations seen) {
        List<Change> changes = new ArrayList<>(FILE.compare(seen));
        if (!changes.isEmpty()) {
            changes.add(Change.of("have NetworkManager reread its configuration", Script.of("reload-network-manager")));
        }
        return changes;
    }
}
