package provision.checks;

import java.util.List;
import provision.cluster.Cidr;
import provision.cluster.Endpoint;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Whether {@code kubelet_systemd_hardening} can be had on a host, and leaves the kubelet a way to the API. */
final class KubeletPeers implements Check {
    private static final String ID = "kubelet-peers";

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        List<String> peers = host.node().exposure().kubeletPeers();
        if (peers == null || !host.node().runsPods()) {
            return List.of();
        }
        Origin origin = host.node().origin("kubelet_systemd_hardening");
        Endpoint balancer = site.cluster().loadBalancer();
        if (!host.facts().init().equals("systemd")) {
            return List.of(Finding.error(ID, "the kubelet's traffic cannot be confined without systemd")
                    .seen("the init system is " + host.facts().init())
                    .from(origin)
                    .fix("set kubelet_systemd_hardening to false for this host, and use its firewall"));
        }
        if (peers.isEmpty()
                && balancer != null
                && Cidr.parse(balancer.address()).isEmpty()
                && !host.is(Role.CONTROL_PLANE)) {
            return List.of(Finding.error(ID, "the kubelet would be cut off from a load balancer that is given by name")
                    .seen("systemd takes addresses only, and the load balancer is " + balancer.address())
                    .from(origin)
                    .fix("list its addresses, the resolvers' and the nodes' in kubelet_secure_addresses"));
        }
        return host.facts().cgroupVersion() == 2 && !host.facts().container()
                ? List.of()
                : List.of(
                        Finding.warning(ID, "systemd may be unable to confine the kubelet's traffic on this host")
                                .seen("that takes eBPF and cgroup v2, and this host "
                                        + (host.facts().container() ? "is a container" : "has cgroup v1"))
                                .from(origin)
                                .fix(
                                        "look for \"IP firewall\" in `journalctl -b`; if it is not supported, close port 10250 in the host's firewall"));
    }
}
