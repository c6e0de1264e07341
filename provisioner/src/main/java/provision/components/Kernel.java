package provision.components;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Network;
import provision.host.HostFacts;
import provision.plan.Machine;
import provision.plan.Site;

/** What a node's kernel must have for pods. */
public final class Kernel {
    public static final List<String> MODULES = List.of("overlay", "br_netfilter");

    /** The settings that must be 1. */
    public static final List<String> SYSCTLS = List.of("net.ipv4.ip_forward", "net.bridge.bridge-nf-call-iptables");

    private static final List<String> IPTABLES =
            List.of("nft_compat", "xt_addrtype", "xt_comment", "xt_conntrack", "xt_mark", "xt_MASQUERADE");

    private Kernel() {}

    /** {@link #MODULES}, and what the pod network adds. */
    public static List<String> modules(Network network) {
        return Stream.concat(MODULES.stream(), usesVxlan(network) ? Stream.of("vxlan") : Stream.empty())
                .toList();
    }

    /** What the rules of kube-proxy, the pod network and portmap are made of. The kernel loads these on first use. */
    public static List<String> netfilter(Site site, Machine host) {
        String mode =
                Daemons.flag(site, host, Component.KUBE_PROXY, "proxy-mode").orElse("");
        Stream<String> proxy =
                switch (mode) {
                    case "nftables" -> Stream.of("nf_tables");
                    case "ipvs" -> Stream.concat(IPTABLES.stream(), Stream.of("ip_vs", "xt_set"));
                    default ->
                        Stream.concat(
                                IPTABLES.stream(), Stream.of("xt_nat", "xt_recent", "xt_statistic", "ipt_REJECT"));
                };
        Stream<String> pods = site.network().plugin() == Network.Plugin.NONE
                ? Stream.empty()
                : Stream.concat(IPTABLES.stream(), Stream.of("xt_nat", "xt_multiport"));
        return Stream.concat(Stream.of("nf_conntrack"), Stream.concat(proxy, pods))
                .distinct()
                .toList();
    }

    /** Every module that the node needs. */
    public static List<String> allModules(Site site, Machine host) {
        return Stream.concat(modules(site.network()).stream(), netfilter(site, host).stream())
                .toList();
    }

    /** A module, as the package that adds the rest of the running kernel's modules, if the distribution has one. */
    public static Optional<Tools.Tool> packaged(Site site, Machine host, String module) {
        HostFacts facts = host.facts();
        String name = List.of("dnf", "yum").contains(facts.packager())
                ? "kernel-modules-extra-"
                : facts.families().contains("ubuntu") ? "linux-modules-extra-" : "";
        Tools.Stops stops = modules(site.network()).contains(module) ? Tools.Stops.EVERY_RUN : Tools.Stops.FIRST_RUN;
        return name.isEmpty() || facts.container()
                ? Optional.empty()
                : Optional.of(new Tools.Tool("module:" + module, "pods", stops, name + facts.kernel()));
    }

    public static boolean usesVxlan(Network network) {
        return network.plugin() == Network.Plugin.FLANNEL
                && network.flannelBackend().equals("vxlan");
    }
}
