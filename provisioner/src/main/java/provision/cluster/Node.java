package provision.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;
import provision.inventory.Scope;
import provision.ssh.SshTarget;

/**
 * One host of the cluster, as the inventory describes it.
 *
 * @param name the inventory name, which findings and {@code --limit} use
 * @param nodeName the name in Kubernetes and etcd: the inventory name in lower case
 * @param ip the address to bind, or null to work it out from the host
 * @param accessIp the address that peers use, or null for the bound one
 * @param snapshotsKept how many snapshots of etcd it keeps; 0 if it takes none
 * @param kubeletConfig plain maps, lists, strings, numbers and booleans
 * @param proxyEnvironment HTTP_PROXY, HTTPS_PROXY and NO_PROXY for image pulls, as far as they are set
 * @param origins where each variable that is set was written; "" is the host's own line
 * @param variables all that the inventory sets for it, for rendering templates
 * @param spared whether it turned out unfit for the node services that its roles would give it
 */
public record Node(
        String name,
        String nodeName,
        Set<Role> roles,
        SshTarget ssh,
        @Nullable String ip,
        @Nullable String accessIp,
        @Nullable String flannelInterface,
        String binDir,
        String etcdDataDir,
        int snapshotsKept,
        Map<Component, List<Flag>> extraFlags,
        Map<String, Object> kubeletConfig,
        Map<String, String> labels,
        List<Taint> taints,
        ContainerRuntime runtime,
        Exposure exposure,
        Map<String, String> proxyEnvironment,
        List<Path> preloadImages,
        Mending mending,
        Map<String, Origin> origins,
        Scope variables,
        boolean spared) {

    public boolean is(Role role) {
        return roles.contains(role);
    }

    /** Every control-plane host is a node too, so that the apiserver reaches webhooks, unless it is spared. */
    public boolean runsPods() {
        return !spared && (is(Role.CONTROL_PLANE) || is(Role.WORKER));
    }

    /** The inventory's taints, and the one that keeps pods off a host that is no worker. */
    public List<Taint> allTaints() {
        Stream<Taint> reserved = is(Role.WORKER) ? Stream.empty() : Stream.of(Taint.CONTROL_PLANE);
        return Stream.concat(reserved, taints.stream()).distinct().toList();
    }

    public Node withoutPods() {
        return with(ssh, true);
    }

    public Node reachedBy(SshTarget target) {
        return with(target, spared);
    }

    private Node with(SshTarget target, boolean unfit) {
        return new Node(
                name,
                nodeName,
                roles,
                target,
                ip,
                accessIp,
                flannelInterface,
                binDir,
                etcdDataDir,
                snapshotsKept,
                extraFlags,
                kubeletConfig,
                labels,
                taints,
                runtime,
                exposure,
                proxyEnvironment,
                preloadImages,
                mending,
                origins,
                variables,
                unfit);
    }

    public List<Flag> extraFlags(Component component) {
        return extraFlags.getOrDefault(component, List.of());
    }

    public @Nullable Origin origin(String variable) {
        return origins.get(variable);
    }

    /**
     * Who else reaches the host's daemons.
     *
     * @param etcdNames more names and addresses for etcd's certificates
     * @param kubeletPeers null if the kubelet may talk to anyone; empty for the inventory's hosts
     */
    public record Exposure(
            @Nullable Integer etcdMetricsPort,
            List<String> etcdNames,
            @Nullable List<String> kubeletPeers) {}

    /** What {@code prepare} may change on the host beyond our own files. */
    public record Mending(
            boolean installPackages,
            boolean manageFirewall,
            @Nullable String selinuxState,
            @Nullable Boolean confinePods) {}
}
