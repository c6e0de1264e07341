package provision.components;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.components.node.KubeProxy;
import provision.plan.Machine;
import provision.plan.Site;

/** The programs that a host must bring itself. {@code facts.sh} looks for each of them. */
public final class Tools {
    private Tools() {}

    /** What the lack of a tool stops. */
    public enum Stops {
        /** A run cannot get as far as installing it. */
        INSTALLING,
        EVERY_RUN,
        /** A cluster that runs without it can still be repaired, so there it is neither an error nor installed. */
        FIRST_RUN,
        NOTHING
    }

    /** A program, who calls it, and its package on Debian's family, on Red Hat's and on SUSE's. */
    public record Tool(String name, String user, Stops stops, String deb, String rpm, String suse) {
        Tool(String name, String user, Stops stops, String everywhere) {
            this(name, user, stops, everywhere, everywhere, everywhere);
        }

        public String packageFor(String packager) {
            return switch (packager) {
                case "apt-get" -> deb;
                case "zypper" -> suse;
                default -> rpm;
            };
        }

        public boolean vital(Machine host) {
            return stops == Stops.FIRST_RUN ? host.facts().served().isEmpty() : stops != Stops.NOTHING;
        }

        /** Whether {@code install_packages} would bring it. */
        public boolean installable(Machine host) {
            return !host.facts().packager().isEmpty()
                    && stops != Stops.INSTALLING
                    && (vital(host) || stops == Stops.NOTHING);
        }
    }

    private static final String OURS = "provision";
    private static final String UNDOING = "rollback and reset";
    private static final List<Tool> EVERY_HOST = List.of(
            new Tool("ip", OURS, Stops.EVERY_RUN, "iproute2", "iproute", "iproute2"),
            new Tool("ss", OURS, Stops.EVERY_RUN, "iproute2", "iproute", "iproute2"),
            new Tool("bash", OURS, Stops.EVERY_RUN, "bash"),
            new Tool("sha256sum", OURS, Stops.EVERY_RUN, "coreutils"),
            new Tool("base64", OURS, Stops.EVERY_RUN, "coreutils"),
            new Tool("stat", OURS, Stops.EVERY_RUN, "coreutils"),
            new Tool("timeout", OURS, Stops.INSTALLING, "coreutils"),
            new Tool("sed", OURS, Stops.INSTALLING, "sed"),
            new Tool("grep", OURS, Stops.INSTALLING, "grep"),
            new Tool("flock", OURS, Stops.INSTALLING, "util-linux"),
            new Tool("getent", OURS, Stops.FIRST_RUN, "libc-bin", "glibc-common", "glibc"),
            new Tool("tac", UNDOING, Stops.FIRST_RUN, "coreutils"),
            new Tool("awk", UNDOING, Stops.FIRST_RUN, "gawk"),
            new Tool("find", UNDOING, Stops.FIRST_RUN, "findutils"),
            new Tool("xargs", UNDOING, Stops.FIRST_RUN, "findutils"));

    public static List<Tool> needed(Site site, Machine host) {
        List<Tool> tools = new ArrayList<>(EVERY_HOST);
        if (host.is(Role.CONTROL_PLANE)
                && !site.cluster().addOns().floatingAddress().isEmpty()) {
            tools.add(new Tool("keepalived", "kube_vip_address", Stops.EVERY_RUN, "keepalived"));
        }
        if (!host.node().runsPods()) {
            return tools;
        }
        Stream.of("iptables", "iptables-save", "iptables-restore")
                .forEach(name ->
                        tools.add(new Tool(name, "kube-proxy and the pod network", Stops.EVERY_RUN, "iptables")));
        Stream.of("mount", "umount")
                .forEach(name ->
                        tools.add(new Tool(name, "the kubelet", Stops.EVERY_RUN, "mount", "util-linux", "util-linux")));
        if (!host.facts().container()) {
            tools.add(new Tool("modprobe", OURS, Stops.EVERY_RUN, "kmod"));
        }
        if (Selinux.confines(host)) {
            tools.add(new Tool(
                    "container-policy",
                    "SELinux to confine pods",
                    Stops.EVERY_RUN,
                    "selinux-policy-default",
                    "container-selinux",
                    "container-selinux"));
        }
        if (site.version("kube-proxy", host)
                .filter(version -> !version.atLeast(1, 32))
                .isPresent()) {
            // Without it a cluster works, but UDP traffic goes on to pods that are gone.
            tools.add(new Tool(
                    "conntrack",
                    "kube-proxy before 1.32",
                    Stops.NOTHING,
                    "conntrack",
                    "conntrack-tools",
                    "conntrack-tools"));
        }
        String mode = KubeProxy.mode(host);
        if (mode.equals("ipvs")) {
            tools.add(new Tool("ipset", "kube-proxy's ipvs mode", Stops.EVERY_RUN, "ipset"));
        } else if (mode.equals("nftables")) {
            tools.add(new Tool("nft", "kube-proxy's nftables mode", Stops.EVERY_RUN, "nftables"));
        }
        return tools;
    }

    public static List<String> packages(List<Tool> tools, String packager) {
        return tools.stream().map(tool -> tool.packageFor(packager)).distinct().toList();
    }
}
