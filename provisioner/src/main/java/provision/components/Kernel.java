package provision.components;

import java.util.List;
import java.util.stream.Stream;
import provision.cluster.Network;

/** What a node's kernel must have for pods. */
public final class Kernel {
    public static final List<String> MODULES = List.of("overlay", "br_netfilter");

    /** The settings that must be 1. */
    public static final List<String> SYSCTLS = List.of("net.ipv4.ip_forward", "net.bridge.bridge-nf-call-iptables");

    private Kernel() {}

    /** {@link #MODULES}, and what the pod network adds. */
    public static List<String> modules(Network network) {
        return Stream.concat(MODULES.stream(), usesVxlan(network) ? Stream.of("vxlan") : Stream.empty())
                .toList();
    }

    public static boolean usesVxlan(Network network) {
        return network.plugin() == Network.Plugin.FLANNEL
                && network.flannelBackend().equals("vxlan");
    }
}
