package provision.checks;

import java.util.List;
import provision.plan.Check;

/** The host family of preflight checks. */
final class HostChecks {
    private HostChecks() {}

    static List<Check> all() {
        return List.of(
                new HostTools(),
                new HostCapacity(),
                new HostStorage(),
                new HostDiskSpeed(),
                new HostClocks(),
                new HostIdentity(),
                new HostKernel(),
                new SparedHosts(),
                new HostCgroups(),
                new HostSysctls(),
                new HostSelinux(),
                new HostFapolicyd(),
                new HostFirewall(),
                new InventoryLines(List.of(
                        new HostTools(), new HostStorage(), new HostKernel(), new HostSelinux(), new HostFirewall())));
    }
}
