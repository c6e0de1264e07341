package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.components.Kernel;
import provision.host.HostRecord;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.TextFile;
import provision.plan.Work;

/** Claims the host for the cluster, and sets its kernel up for pods. */
final class PrepareStage implements Stage {

    @Override
    public String name() {
        return "prepare";
    }

    @Override
    public String summary() {
        return "Claims the host for the cluster, and sets its kernel up for pods";
    }

    @Override
    public Set<Role> roles() {
        return Stages.EVERY_HOST;
    }

    @Override
    public List<Need> needs() {
        // Every run reads the control plane, so a run limited to other hosts still finds the cluster's id.
        return List.of(Need.any("prepare", Role.CONTROL_PLANE));
    }

    @Override
    public Work describe(Site site, Machine host) {
        Work claimed =
                Work.NONE.want(TextFile.of(HostRecord.PATH, site.record(host).render()));
        return host.node().runsPods() ? claimed.want(kernel(host)) : claimed;
    }

    private static List<Resource> kernel(Machine host) {
        List<Resource> resources = new ArrayList<>();
        // A container shares its kernel with the machine, whose modules are not ours to load.
        if (!host.facts().container()) {
            resources.add(TextFile.of("/etc/modules-load.d/provision.conf", String.join("\n", Kernel.MODULES) + "\n"));
            Kernel.MODULES.forEach(module -> resources.add(new KernelModule(module)));
        }
        resources.add(TextFile.of(
                Layout.SYSCTL_FILE,
                Kernel.SYSCTLS.stream().map(name -> name + " = 1\n").collect(Collectors.joining())));
        Kernel.SYSCTLS.forEach(name -> resources.add(new Sysctl(name, "1")));
        return resources;
    }
}
