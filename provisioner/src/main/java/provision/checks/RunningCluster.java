package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.cluster.VariableTable;
import provision.components.node.Containerd;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Refuses the changes that a cluster with data would not survive. */
final class RunningCluster implements Check {
    private static final List<String> KUBERNETES = List.of("kube-apiserver", "kubelet");

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        if (host.record().isEmpty()) {
            return List.of();
        }
        List<Probe<?>> probes = new ArrayList<>(List.of(data(recordedDataDir(host))));
        KUBERNETES.forEach(name -> probes.add(defined(host, name)));
        return probes;
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (host.record().isEmpty()) {
            return List.of();
        }
        boolean hasData = !seen.get(data(recordedDataDir(host))).isAbsent();
        boolean inUse = hasData
                || KUBERNETES.stream()
                        .anyMatch(name -> !seen.get(defined(host, name)).isAbsent());
        return inUse ? settings(site, host, host.record().get(), hasData) : List.of();
    }

    private static List<Finding> settings(Site site, Machine host, HostRecord held, boolean hasData) {
        HostRecord wanted = site.record(host);
        Map<String, String> before = new TreeMap<>(held.settings());
        Map<String, String> after = new TreeMap<>(wanted.settings());
        // A record leaves these out at their defaults.
        List<String> optional =
                new ArrayList<>(List.of("kube_apiserver_port", "kube_network_node_prefix", "kube_proxy_remove"));
        if (host.node().runsPods() && host.facts().served().contains(Containerd.NAME)) {
            optional.addAll(List.of("containerd_storage_dir", "containerd_snapshotter"));
        } else {
            before.keySet().removeIf(name -> name.startsWith("containerd_"));
        }
        optional.forEach(name -> Stream.of(before, after)
                .forEach(settings -> settings.putIfAbsent(
                        name, VariableTable.find(name).orElseThrow().text("default"))));
        if (!Membership.isKnownByName(host)) {
            before.put("the host's name", held.nodeName());
            after.put("the host's name", wanted.nodeName());
        }
        if (!hasData) {
            before.remove("etcd_data_dir");
        }
        return before.entrySet().stream()
                .filter(old -> !after.getOrDefault(old.getKey(), old.getValue()).equals(old.getValue()))
                .map(old -> Finding.error(
                                "cluster-setting", old.getKey() + " cannot change on a cluster that is running")
                        .seen("the host was set up with " + old.getValue() + "; the inventory has "
                                + after.get(old.getKey()))
                        .from(Objects.requireNonNullElse(
                                site.cluster().origin(old.getKey()),
                                host.node()
                                        .origins()
                                        .getOrDefault(
                                                old.getKey(),
                                                Objects.requireNonNullElse(
                                                        old.getKey().startsWith("containerd_")
                                                                ? host.node().origin("containerd_config")
                                                                : null,
                                                        new Origin("the inventory", 0, "")))))
                        .fix("set it back to " + old.getValue()
                                + (old.getKey().startsWith("containerd_")
                                        ? ", or run `provision remove-node` and add the host again"
                                        : ", or build a new cluster with the new value")))
                .toList();
    }

    private static String recordedDataDir(Machine host) {
        return host.record()
                .map(record -> record.settings().get("etcd_data_dir"))
                .orElse(host.node().etcdDataDir());
    }

    private static Probe<String> data(String folder) {
        return Probe.exists(folder + "/member");
    }

    private static Probe<String> defined(Machine host, String service) {
        return Probe.exists(host.init().definitionPath(service));
    }
}
