package provision.plan;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.kube.Version;

/** Whether a host's kernel is too old for its kubelet. etcd and the control plane ask far less of a kernel. */
public final class KernelAge {
    private KernelAge() {}

    /** What the kubelet needs and the kernel is not; empty if it will do, or if its version cannot be read. */
    public static Optional<String> shortfall(Site site, Machine host) {
        String release = host.facts().kernel();
        Version kernel = Version.find(release).orElse(null);
        // Upstream asks for 4.19; Red Hat's 4.18 has what matters of it.
        if (kernel == null || kernel.atLeast(4, 18)) {
            return Optional.empty();
        }
        if (!kernel.atLeast(3, 10)) {
            return Optional.of("containers need 3.10");
        }
        if (site.version("kubelet", host)
                .or(() -> site.version("kube-apiserver", host))
                .filter(version -> version.atLeast(1, 32))
                .isPresent()) {
            return Optional.of("Kubernetes 1.32 and later ask for 4.19");
        }
        // Red Hat added that controller to its 3.10.
        return kernel.atLeast(4, 3) || release.contains(".el7")
                ? Optional.empty()
                : Optional.of("the kubelet needs the pids cgroup controller of 4.3");
    }

    /** A kubelet that has been healthy on this host is never taken away, nor kept from a repair. */
    public static boolean hasServed(Machine host) {
        return host.facts().served().contains("kubelet");
    }

    /** The site in which a control-plane host outside kube_node is no node if its kernel is too old for that. */
    public static Site sparingOldKernels(Site site) {
        Map<String, Machine> machines = new LinkedHashMap<>(site.machines());
        machines.replaceAll((name, host) -> host.is(Role.CONTROL_PLANE)
                        && !host.is(Role.WORKER)
                        && !hasServed(host)
                        && shortfall(site, host).isPresent()
                ? new Machine(host.node().withoutPods(), host.facts(), host.init(), host.address(), host.record())
                : host);
        List<Node> nodes = site.cluster().nodes().stream()
                .map(node -> Optional.ofNullable(machines.get(node.name()))
                        .map(Machine::node)
                        .orElse(node))
                .toList();
        return site.withCluster(site.cluster().withNodes(nodes)).withHosts(machines, site.targets());
    }
}
