package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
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
            return host.is(Role.ETCD) ? List.of(data(recordedDataDir(host))) : List.of();
        }
        List<Probe<?>> probes = new ArrayList<>(List.of(data(recordedDataDir(host))));
        KUBERNETES.forEach(name -> probes.add(defined(host, name)));
        return probes;
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        boolean hasData = !seen.get(data(recordedDataDir(host))).isAbsent();
        List<Finding> findings = new ArrayList<>();
        if (host.is(Role.ETCD) && !hasData && wasMember(site, host)) {
            findings.add(Finding.error("etcd-data-lost", "this etcd member has run before, and its data is gone")
                    .seen(recordedDataDir(host) + "/member does not exist")
                    .fix("mount or restore the folder: started as it is, a single member would be an empty cluster."
                            + " If other members hold the data, leave this host out with --limit"));
        }
        Observation<String> data = seen.get(data(recordedDataDir(host)));
        if (host.is(Role.ETCD) && data.isUnknown() && wasMember(site, host)) {
            findings.add(
                    Finding.unknown("etcd-data-lost", "could not find out whether this etcd member still has its data")
                            .seen(data.reason())
                            .fix("check that " + recordedDataDir(host)
                                    + "/member can be listed, and that its disk is mounted"));
        }
        if (host.record().isEmpty()) {
            return findings;
        }
        if (hasData
                || KUBERNETES.stream().anyMatch(name -> !seen.get(defined(host, name)).isAbsent())) {
            findings.addAll(settings(site, host, host.record().get(), hasData));
        }
        return findings;
    }

    /** Hosts outside the limit count too: a new member must not start a second etcd cluster beside theirs. */
    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        if (!site.cluster().with(Role.ETCD).stream()
                .allMatch(node -> site.machines().containsKey(node.name())
                        || !site.targets().contains(node.name()))) {
            return List.of();
        }
        Map<String, String> wanted = site.addresses(Role.ETCD);
        return site.machines().values().stream()
                .filter(host -> inUse(host, seen.get(host.name())))
                .flatMap(host -> host.record().stream())
                .filter(record -> record.clusterId().equals(site.clusterId())
                        && !record.etcd().equals(wanted))
                .limit(1)
                .map(record -> Finding.error(
                                "etcd-members", "the etcd group differs from the members of the running cluster")
                        .seen("the cluster has " + record.etcd() + "; the inventory has " + wanted)
                        .fix("put the group back as it was: `up` does not add, remove or move etcd members."
                                + " Where the inventory has no etcd group, add one that lists the present members"))
                .toList();
    }

    /** A host that was reinstalled remembers nothing, but an apiserver that has served proves that it had data. */
    private static boolean wasMember(Site site, Machine host) {
        return host.facts().served().contains("etcd")
                || site.with(Role.CONTROL_PLANE).stream()
                        .filter(server -> server.facts().served().contains("kube-apiserver"))
                        .flatMap(server -> server.record().stream())
                        .anyMatch(record -> record.etcd().containsKey(host.name()));
    }

    private static boolean inUse(Machine host, @Nullable Observations seen) {
        return host.record().isPresent()
                && (seen == null
                        || !seen.get(data(recordedDataDir(host))).isAbsent()
                        || !seen.get(defined(host, "kube-apiserver")).isAbsent());
    }

    private static List<Finding> settings(Site site, Machine host, HostRecord held, boolean hasData) {
        HostRecord wanted = site.record(host);
        Map<String, String> before = new TreeMap<>(held.settings());
        Map<String, String> after = new TreeMap<>(wanted.settings());
        before.put("the host's name", held.nodeName());
        after.put("the host's name", wanted.nodeName());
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
                                host.node().origins().getOrDefault(old.getKey(), new Origin("the inventory", 0, ""))))
                        .fix("set it back to " + old.getValue() + ", or build a new cluster with the new value"))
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
