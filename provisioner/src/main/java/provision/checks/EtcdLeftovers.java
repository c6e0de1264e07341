package provision.checks;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * The etcd data on hosts that we have claimed is this cluster's. {@code Ownership} has judged the hosts that we have
 * never touched.
 */
final class EtcdLeftovers implements Check {
    /** The metadata record of a write-ahead log: type 1, a checksum, then the member's and the cluster's id. */
    private static final Pattern METADATA =
            Pattern.compile("080110(?:[89a-f].)*[0-7].1a..08(?:[89a-f].)*[0-7].10((?:[89a-f].){0,9}[0-7].)");

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return host.is(Role.ETCD) && host.record().isPresent() ? List.of(probe(host)) : List.of();
    }

    private static Probe<Fields> probe(Machine host) {
        return Probe.of(Script.of("etcd-data", host.node().etcdDataDir()), text -> Fields.parse(text, ' '));
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (probes(site, host).isEmpty()) {
            return List.of();
        }
        Observation<Fields> data = seen.get(probe(host));
        if (data.isUnknown()) {
            return List.of(Finding.unknown("etcd-data-foreign", "the etcd data folder could not be examined")
                    .seen(data.reason())
                    .fix("make " + host.node().etcdDataDir() + " readable by root"));
        }
        return data.value().filter(found -> !found.one("started").equals("yes")).stream()
                .map(
                        found -> Finding.error(
                                        "etcd-data-foreign",
                                        "the etcd data folder holds a cluster that provision did not make")
                                .seen(host.node().etcdDataDir()
                                        + "/member exists, and provision has never started etcd on this host"
                                        + clusterId(found)
                                                .map(id -> "; it is of etcd cluster " + id)
                                                .orElse(""))
                                .from(host.node().origin("etcd_data_dir"))
                                .fix(
                                        "point etcd_data_dir at an empty folder; or, if that cluster is finished with, move the folder away"))
                .toList();
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<String, List<String>> members = new TreeMap<>();
        for (Machine host : site.with(Role.ETCD)) {
            seen.getOrDefault(host.name(), Observations.NONE)
                    .get(probe(host))
                    .value()
                    .filter(found -> found.one("started").equals("yes"))
                    .flatMap(EtcdLeftovers::clusterId)
                    .ifPresent(id -> members.computeIfAbsent(id, key -> new ArrayList<>())
                            .add(host.name()));
        }
        int all = members.values().stream().mapToInt(List::size).sum();
        String evidence = members.entrySet().stream()
                .map(cluster -> "etcd cluster " + cluster.getKey() + ": " + String.join(", ", cluster.getValue()))
                .collect(Collectors.joining("\n"));
        return members.values().stream()
                .filter(hosts -> 2 * hosts.size() <= all)
                .flatMap(List::stream)
                .map(name -> Finding.error(
                                "etcd-member-foreign", "this member's data is of another etcd cluster than its peers'")
                        .on(name)
                        .seen(evidence)
                        .fix(
                                "put the member's own data back in etcd_data_dir, or restore every member from one snapshot;"
                                        + " until then, leave the host out with --limit"))
                .toList();
    }

    /** In hexadecimal, as etcd logs it. */
    private static Optional<String> clusterId(Fields data) {
        Matcher record = METADATA.matcher(data.one("log"));
        if (!record.find()) {
            return Optional.empty();
        }
        byte[] varint = HexFormat.of().parseHex(record.group(1));
        long id = 0;
        for (int i = 0; i < varint.length; i++) {
            id |= (varint[i] & 0x7fL) << (7 * i);
        }
        return Optional.of(Long.toHexString(id));
    }
}
