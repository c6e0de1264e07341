package provision.components;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.components.node.Kubelet;
import provision.host.HostFacts;
import provision.plan.Footprint;
import provision.plan.Machine;
import provision.plan.Site;

/** What a node's kernel must have for pods. */
public final class Kernel {

    /** The settings that must be 1. */
    public static final List<String> SYSCTLS = List.of("net.ipv4.ip_forward", "net.bridge.bridge-nf-call-iptables");

    /** The kubelet sets these as it starts, and exits if it cannot or may not. */
    public static final Map<String, String> KUBELETS = Map.of(
            "vm.overcommit_memory",
            "1",
            "vm.panic_on_oom",
            "0",
            "kernel.panic",
            "10",
            "kernel.panic_on_oops",
            "1",
            "kernel.keys.root_maxkeys",
            "1000000",
            "kernel.keys.root_maxbytes",
            "25000000");

    private Kernel() {}

    /** What {@code prepare} sets, now and for each boot. */
    public static Map<String, String> sysctls(Machine host) {
        Map<String, String> values = new LinkedHashMap<>();
        SYSCTLS.forEach(name -> values.put(name, "1"));
        boolean protectedFromKubelet = Flags.last(Kubelet.DAEMON.usersSettings(host.node()), "protect-kernel-defaults")
                .filter(flag -> !"false".equals(flag.value()))
                .isPresent();
        if (protectedFromKubelet) {
            values.putAll(new TreeMap<>(KUBELETS));
        }
        return values;
    }

    /** Those that are loaded beforehand. */
    public static List<String> modules(Site site, Machine host) {
        return site.footprint(host).get(Footprint.Kind.MODULE);
    }

    /** Every module that the node needs. */
    public static List<String> allModules(Site site, Machine host) {
        return Stream.concat(modules(site, host).stream(), site.footprint(host).get(Footprint.Kind.NETFILTER).stream())
                .toList();
    }

    /** A module, as the package that adds the rest of the running kernel's modules, if the distribution has one. */
    public static Optional<Tools.Tool> packaged(Site site, Machine host, String module) {
        HostFacts facts = host.facts();
        String name = List.of("dnf", "yum").contains(facts.packager())
                ? "kernel-modules-extra-"
                : facts.families().contains("ubuntu") ? "linux-modules-extra-" : "";
        Tools.Stops stops = modules(site, host).contains(module) ? Tools.Stops.EVERY_RUN : Tools.Stops.FIRST_RUN;
        return name.isEmpty() || facts.container()
                ? Optional.empty()
                : Optional.of(new Tools.Tool("module:" + module, "pods", stops, name + facts.kernel()));
    }
}
