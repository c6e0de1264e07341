package provision.checks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.components.Kernel;
import provision.components.Tools;
import provision.components.node.KubeProxy;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Fields;
import provision.host.Script;
import provision.kube.Version;
import provision.plan.KernelAge;
import provision.plan.Machine;
import provision.plan.Site;

/** A node's kernel is new enough, and has the modules for containers and the pod network or can load them. */
final class HostKernel extends HostReading {
    static final String UPGRADE = "boot a newer kernel, or use a newer release of the distribution";

    HostKernel() {
        super("kernel-module", "which modules the kernel has");
    }

    @Override
    boolean concerns(Machine host) {
        return host.node().runsPods();
    }

    @Override
    Script script(Site site, Machine host) {
        return Script.of("modules", Kernel.allModules(site, host));
    }

    @Override
    List<Finding> assess(Site site, Machine host, Fields fields) {
        List<String> loaded = Kernel.modules(site, host);
        List<Finding> findings = new ArrayList<>(age(site, host).stream().toList());
        if (host.facts().container()) {
            loaded.stream()
                    .filter(name -> !fields.one(name).equals("present"))
                    .forEach(name -> findings.add(unloaded(name)));
            return findings;
        }
        Map<String, List<String>> byState = Kernel.allModules(site, host).stream()
                .filter(name -> !willBeInstalled(site, host, name, fields))
                .collect(Collectors.groupingBy(
                        name -> fields.one(name).split(" ", 2)[0], LinkedHashMap::new, Collectors.toList()));
        byState.forEach((state, names) -> {
            Severity severity = names.stream().anyMatch(loaded::contains) ? Severity.ERROR : unlessServing(host);
            String said = names.stream()
                    .map(name -> said(name, fields))
                    .distinct()
                    .limit(3)
                    .collect(Collectors.joining("\n"));
            // A kernel with no folder of modules may have these built in, which does not always show.
            boolean hidden = treeIsGone(fields) && names.stream().noneMatch(loaded::contains);
            String modules = (names.size() == 1 ? "the module " : "the modules ") + String.join(", ", names);
            if (state.equals("blocked")) {
                findings.add(Finding.of("kernel-module", severity, "the host is set to refuse " + modules)
                        .seen(said)
                        .fix(unblock(host, names, said)));
            } else if (state.equals("missing") && !hidden) {
                findings.add(Finding.of("kernel-module", severity, "the kernel lacks " + modules)
                        .seen(said)
                        .fix(supply(site, host, names, fields)));
            } else if (!state.equals("present") && !state.equals("loadable")) {
                findings.add(unknown("kernel-module", "whether the kernel has " + modules, said));
            }
        });
        return findings;
    }

    private static Optional<Finding> age(Site site, Machine host) {
        String release = host.facts().kernel();
        Optional<Version> version = Version.find(release);
        if (version.isEmpty()) {
            return Optional.of(unknown("kernel-old", "the kernel's version", "uname -r says " + release));
        }
        Version kernel = version.get();

        Optional<String> shortfall = KernelAge.shortfall(site, host);
        if (shortfall.isPresent()) {
            return Optional.of(Finding.of(
                            "kernel-old",
                            KernelAge.hasServed(host) ? Severity.WARNING : Severity.ERROR,
                            "the kernel is too old for the kubelet")
                    .seen("it is " + release + ", and " + shortfall.get())
                    .fix(UPGRADE
                            + (host.is(Role.WORKER) && (host.is(Role.CONTROL_PLANE) || host.is(Role.ETCD))
                                    ? "; or take the host out of kube_node: etcd and the control plane can still run there"
                                    : "")));
        }
        if (!kernel.atLeast(5, 13) && KubeProxy.mode(host).equals("nftables")) {
            return Optional.of(Finding.error("kernel-old", "the kernel is too old for kube-proxy's nftables mode")
                    .seen("it is " + release + ", and that mode needs 5.13")
                    .from(host.node().origin("kube_proxy_extra_args"))
                    .fix("remove --proxy-mode=nftables; or " + UPGRADE));
        }
        return Optional.empty();
    }

    private static String said(String name, Fields fields) {
        return fields.one(name).replaceFirst("\\S*\\s*", "");
    }

    private static boolean treeIsGone(Fields fields) {
        return !fields.one("tree").isEmpty();
    }

    private static boolean willBeInstalled(Site site, Machine host, String name, Fields fields) {
        return host.node().mending().installPackages()
                && fields.one(name).startsWith("missing")
                && !treeIsGone(fields)
                && Kernel.packaged(site, host, name)
                        .filter(tool -> tool.installable(host))
                        .isPresent();
    }

    /** The machine's kernel loads all but br_netfilter by itself on first use, if it has them. */
    private static Finding unloaded(String name) {
        return (name.equals("br_netfilter")
                        ? Finding.error("kernel-module", "the kernel lacks the module " + name)
                        : Finding.unknown(
                                "kernel-module", "could not find out whether the kernel has the module " + name))
                .seen(name + " is not loaded, and a container cannot load modules")
                .fix("on the machine that runs the container: modprobe " + name
                        + ", and list it in /etc/modules-load.d");
    }

    private static String unblock(Machine host, List<String> names, String said) {
        if (said.startsWith("install")) {
            return "remove that rule; grep -rnE '" + String.join("|", names)
                    + "' /etc/modprobe.d /usr/lib/modprobe.d finds it";
        }
        String list = host.facts().init().equals("systemd")
                ? "/etc/modules-load.d"
                : host.facts().packager().equals("apt-get") ? "/etc/modules" : "a script in /etc/sysconfig/modules";
        return "list " + String.join(", ", names) + " in " + list
                + " and reboot, so that loading comes before that is set";
    }

    private static String supply(Site site, Machine host, List<String> names, Fields fields) {
        if (treeIsGone(fields)) {
            return "/lib/modules/" + host.facts().kernel()
                    + " is gone: if the kernel was updated, reboot; otherwise install its modules";
        }
        List<Tools.Tool> packaged = names.stream()
                .flatMap(name -> Kernel.packaged(site, host, name).stream())
                .toList();
        if (!packaged.isEmpty()) {
            return HostTools.cure(host, packaged);
        }
        return host.facts().packager().equals("zypper")
                ? "run on the host: zypper install kernel-default -kernel-default-base; then reboot"
                : "boot the distribution's generic kernel, or one that is built with them";
    }
}
