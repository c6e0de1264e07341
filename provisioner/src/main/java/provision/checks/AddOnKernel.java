package provision.checks;

import java.util.List;
import provision.addons.AddOnNetwork;
import provision.artifacts.Versions;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** A pod network that is an add-on gets a kernel that it runs on. */
final class AddOnKernel implements Check {
    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!(site.podNetwork() instanceof AddOnNetwork network) || !host.node().runsPods()) {
            return List.of();
        }
        String kernel = host.facts().kernel();
        String oldest = network.addOn()
                .descriptor()
                .path(kernel.contains(".el") ? "rhel_kernel" : "kernel")
                .asText();
        return Versions.compare(kernel, oldest) >= 0
                ? List.of()
                : List.of(Finding.error(
                                "kernel-old",
                                "the kernel is too old for " + network.addOn().name())
                        .seen("the host runs " + kernel + ", and it needs " + oldest)
                        .from(site.cluster().origin("kube_network_plugin"))
                        .fix("update the kernel, or use flannel"));
    }
}
