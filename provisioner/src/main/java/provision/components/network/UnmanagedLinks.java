package provision.components.network;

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
        return FILE.compare(seen).stream()
                .map(write -> new Change(
                        write.description() + ", and have NetworkManager reread it",
                        write.diff(),
                        write.creates(),
                        write.path(),
                        false,
                        Script.of("reload-network-manager", write.script().text()),
                        write.input()))
                .toList();
    }
}
