package provision.components;

import java.util.List;

/** What a node's kernel must have for pods. */
public final class Kernel {
    public static final List<String> MODULES = List.of("overlay", "br_netfilter");

    /** The settings that must be 1. */
    public static final List<String> SYSCTLS = List.of("net.ipv4.ip_forward", "net.bridge.bridge-nf-call-iptables");

    private Kernel() {}
}
