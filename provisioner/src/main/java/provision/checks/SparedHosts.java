package provision.checks;

import java.util.List;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.KernelAge;
import provision.plan.Machine;
import provision.plan.Site;

/** Says which control-plane hosts will be no nodes, and what that costs. */
final class SparedHosts implements Check {
    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!host.is(Role.CONTROL_PLANE) || host.node().runsPods()) {
            return List.of();
        }
        return List.of(Finding.warning(
                        "kernel-old",
                        "the kernel is too old for the kubelet, so the control plane runs without node services")
                .seen(
                        "it is " + host.facts().kernel() + ", and "
                                + KernelAge.shortfall(site, host).orElseThrow()
                                + "\nits apiserver will not reach pods or Services, so webhooks and aggregated APIs served by pods fail")
                .fix(HostKernel.UPGRADE + "; `up` then makes the host a node"));
    }
}
