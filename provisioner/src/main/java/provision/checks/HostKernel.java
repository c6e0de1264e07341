package provision.checks;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.components.Kernel;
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
        return Script.of("modules", Kernel.modules(site.network()));
    }

    @Override
    List<Finding> assess(Site site, Machine host, Fields fields) {
        return Stream.concat(
                        age(site, host).stream(),
                        Kernel.modules(site.network()).stream().flatMap(name -> module(host, name, fields).stream()))
                .toList();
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
        if (!kernel.atLeast(5, 13)
                && Daemons.flag(site, host, Component.KUBE_PROXY, "proxy-mode").equals(Optional.of("nftables"))) {
            return Optional.of(Finding.error("kernel-old", "the kernel is too old for kube-proxy's nftables mode")
                    .seen("it is " + release + ", and that mode needs 5.13")
                    .from(host.node().origin("kube_proxy_extra_args"))
                    .fix("remove --proxy-mode=nftables; or " + UPGRADE));
        }
        return Optional.empty();
    }

    private static Optional<Finding> module(Machine host, String name, Fields fields) {
        String[] answer = (fields.one(name) + " ").split(" ", 2);
        String state = answer[0];
        String said = answer[1].strip();
        if (state.equals("present")) {
            return Optional.empty();
        }
        Finding lacking = Finding.error("kernel-module", "the kernel lacks the module " + name);
        if (host.facts().container()) {
            // The machine's kernel loads the other two by itself on first use, if it has them.
            return Optional.of((name.equals("br_netfilter")
                            ? lacking
                            : Finding.unknown(
                                    "kernel-module", "could not find out whether the kernel has the module " + name))
                    .seen(name + " is not loaded, and a container cannot load modules")
                    .fix("on the machine that runs the container: modprobe " + name
                            + ", and list it in /etc/modules-load.d"));
        }
        String kernel = host.facts().kernel();
        return switch (state) {
            case "loadable" -> Optional.empty();
            case "blocked" ->
                Optional.of(Finding.error("kernel-module", "the host is set to refuse the module " + name)
                        .seen(said)
                        .fix(
                                said.startsWith("install")
                                        ? "remove that rule; grep -rn " + name
                                                + " /etc/modprobe.d /usr/lib/modprobe.d finds it"
                                        : "list " + name + " in "
                                                + (host.facts().init().equals("systemd")
                                                        ? "/etc/modules-load.d"
                                                        : host.facts()
                                                                        .packager()
                                                                        .equals("apt-get")
                                                                ? "/etc/modules"
                                                                : "a script in /etc/sysconfig/modules")
                                                + " and reboot, so that it is loaded before that is set"));
            case "missing" ->
                Optional.of(lacking.seen(said)
                        .fix(
                                !fields.one("tree").isEmpty()
                                        ? "/lib/modules/" + kernel
                                                + " is gone: if the kernel was updated, reboot; otherwise install its modules"
                                        : host.facts().packager().equals("apt-get")
                                                ? "install the kernel's other modules (on Ubuntu, linux-modules-extra-"
                                                        + kernel + "), or boot the generic kernel"
                                                : "install the kernel's other modules (on Red Hat's family, kernel-modules-extra-"
                                                        + kernel + ")"));
            default -> Optional.of(unknown("kernel-module", "whether the kernel has the module " + name, said));
        };
    }
}
