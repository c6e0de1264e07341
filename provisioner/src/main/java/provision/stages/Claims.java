package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.cluster.Role;
import provision.components.AuditLog;
import provision.components.Daemons;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;

/**
 * The folders and kernel settings that the daemons make or change by themselves. They enter the manifest before any
 * daemon runs, together with what was there, so that {@code reset} can tell ours from the user's.
 */
record Claims(List<String> claims) implements Resource {
    /** Those of the kubelet, and last that of kube-proxy. */
    private static final List<String> SYSCTLS = List.of(
            "vm/overcommit_memory",
            "vm/panic_on_oom",
            "kernel/panic",
            "kernel/panic_on_oops",
            "kernel/keys/root_maxkeys",
            "kernel/keys/root_maxbytes",
            "net/ipv4/conf/all/route_localnet");

    static Claims of(Site site, Machine host) {
        List<String> claims = new ArrayList<>();
        if (host.is(Role.ETCD)) {
            claims.add("service etcd");
            claims.add("state etcd " + host.node().etcdDataDir() + "/member");
            flag(host, Component.ETCD, "wal-dir").ifPresent(folder -> claims.add("state etcd " + folder));
        }
        if (AuditLog.keptOn(host)) {
            claims.add("state kube-apiserver " + AuditLog.FOLDER);
        }
        if (host.node().runsPods()) {
            claims.addAll(List.of("service containerd", "service kubelet"));
            Stream.of("/var/lib/containerd", "/run/containerd", "/opt/containerd")
                    .forEach(folder -> claims.add("state containerd " + folder));
            kubeletFolders(host).forEach(folder -> claims.add("state kubelet " + folder));
            Stream.of(Layout.CNI_CONFIG, "/var/lib/cni/results", "/run/netns")
                    .forEach(folder -> claims.add("directory " + folder));
            SYSCTLS.forEach(name -> claims.add("sysctl /proc/sys/" + name));
        }
        if (Daemons.on(site, host).contains(Component.FLANNELD)) {
            claims.addAll(List.of("state flanneld /run/flannel", "state flanneld /var/lib/cni/flannel"));
        }
        return new Claims(claims);
    }

    /** The kubelet keeps its device plugins' sockets in the default folder, whatever its root is. */
    private static Stream<String> kubeletFolders(Machine host) {
        Map<String, Object> settings = host.node().kubeletConfig();
        return Stream.concat(
                        flag(host, Component.KUBELET, "root-dir").stream(),
                        Stream.of(
                                "/var/lib/kubelet",
                                String.valueOf(settings.getOrDefault("podLogsDir", "/var/log/pods")),
                                "/var/log/containers",
                                "/usr/libexec/kubernetes/kubelet-plugins",
                                "/var/lib/cni/networks/cbr0"))
                .filter(Claims::fitsManifest)
                .distinct();
    }

    private static Optional<String> flag(Machine host, Component component, String name) {
        return host.node().extraFlags(component).stream()
                .filter(flag -> flag.name().equals(name))
                .reduce((first, last) -> last)
                .map(Flag::value)
                .filter(Claims::fitsManifest);
    }

    private static boolean fitsManifest(String path) {
        return path.startsWith("/") && !path.contains("\n");
    }

    @Override
    public String name() {
        return "the list of folders that `reset` removes";
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(unclaimed());
    }

    private Probe<String> unclaimed() {
        return Probe.text(script("list"));
    }

    private Script script(String mode) {
        return Script.of(
                "claim", Stream.concat(Stream.of(mode), claims.stream()).toList());
    }

    @Override
    public List<Change> compare(Observations seen) {
        return seen.known(unclaimed(), name()).orElse("").isEmpty()
                ? List.of()
                : List.of(Change.of("note what the daemons' folders hold, for `reset`", script("take")));
    }
}
