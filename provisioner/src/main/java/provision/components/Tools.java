package provision.components;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.plan.Machine;
import provision.plan.Site;

/** The programs that a host must bring itself. {@code facts.sh} looks for each of them. */
public final class Tools {
    private Tools() {}

    /** A program, who calls it, and its package on Debian's family and on Red Hat's. */
    public record Tool(String name, String user, String deb, String rpm) {
        public String packageFor(String packager) {
            return packager.equals("dnf") || packager.equals("yum") ? rpm : deb;
        }

        /** Without conntrack a cluster works, but UDP traffic goes on to pods that are gone. */
        public boolean vital() {
            return !name.equals("conntrack");
        }
    }

    public static List<Tool> needed(Site site, Machine host) {
        List<Tool> tools = new ArrayList<>();
        Stream.of("ip", "ss").forEach(name -> tools.add(new Tool(name, "provision", "iproute2", "iproute")));
        tools.add(new Tool("bash", "provision", "bash", "bash"));
        Stream.of("sha256sum", "base64", "stat")
                .forEach(name -> tools.add(new Tool(name, "provision", "coreutils", "coreutils")));
        if (!host.node().runsPods()) {
            return tools;
        }
        Stream.of("iptables", "iptables-save", "iptables-restore")
                .forEach(name -> tools.add(new Tool(name, "kube-proxy and the pod network", "iptables", "iptables")));
        Stream.of("mount", "umount").forEach(name -> tools.add(new Tool(name, "the kubelet", "mount", "util-linux")));
        if (!host.facts().container()) {
            tools.add(new Tool("modprobe", "provision", "kmod", "kmod"));
        }
        if (site.version("kube-proxy", host)
                .filter(version -> !version.atLeast(1, 32))
                .isPresent()) {
            tools.add(new Tool("conntrack", "kube-proxy before 1.32", "conntrack", "conntrack-tools"));
        }
        String mode =
                Daemons.flag(site, host, Component.KUBE_PROXY, "proxy-mode").orElse("");
        if (mode.equals("ipvs")) {
            tools.add(new Tool("ipset", "kube-proxy's ipvs mode", "ipset", "ipset"));
        } else if (mode.equals("nftables")) {
            tools.add(new Tool("nft", "kube-proxy's nftables mode", "nftables", "nftables"));
        }
        return tools;
    }

    public static List<String> packages(List<Tool> tools, String packager) {
        return tools.stream().map(tool -> tool.packageFor(packager)).distinct().toList();
    }
}
