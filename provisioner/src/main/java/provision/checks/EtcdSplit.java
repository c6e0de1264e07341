package provision.checks;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.cluster.Component;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Etcdctl;
import provision.plan.Machine;
import provision.plan.Site;

/** Members whose data is of different etcd clusters. Each side may hold writes that exist nowhere else. */
public final class EtcdSplit {
    public static final String ID = "etcd-member-foreign";

    /** The metadata record of a write-ahead log: type 1, a checksum, then the member's and the cluster's id. */
    private static final Pattern METADATA =
            Pattern.compile("080110(?:[89a-f].)*[0-7].1a..08(?:[89a-f].)*[0-7].10((?:[89a-f].){0,9}[0-7].)");

    private record Side(String id, List<String> hosts, boolean serves) {}

    private EtcdSplit() {}

    static Probe<Fields> data(Machine host) {
        return Probe.fields(Script.of("etcd-data", Etcd.dataDir(host)));
    }

    /** Given the answers to {@link Etcdctl#OWN} and {@link #data}. */
    static Optional<String> clusterOf(Machine host, Observations seen) {
        return seen.get(Etcdctl.OWN)
                .ignoringUnknown()
                .map(Etcdctl.Status::cluster)
                .or(() -> seen.get(data(host)).ignoringUnknown().flatMap(EtcdSplit::clusterId));
    }

    static List<Finding> findings(Site site, Map<String, Observations> seen) {
        Function<String, Observations> of = name -> seen.getOrDefault(name, Observations.NONE);
        Map<String, List<String>> hosts = new TreeMap<>();
        for (Machine host : site.members()) {
            if (host.facts().served().contains(Component.ETCD.binary())) {
                clusterOf(host, of.apply(host.name()))
                        .ifPresent(id -> hosts.computeIfAbsent(id, key -> new ArrayList<>())
                                .add(host.name()));
            }
        }
        if (hosts.size() < 2) {
            return List.of();
        }
        List<Side> sides = hosts.entrySet().stream()
                .map(side -> new Side(
                        side.getKey(),
                        side.getValue(),
                        side.getValue().stream()
                                .flatMap(name -> of.apply(name).get(Etcdctl.OWN).ignoringUnknown().stream())
                                .anyMatch(Etcdctl.Status::hasLeader)))
                .toList();
        long serving = sides.stream().filter(Side::serves).count();
        int all = sides.stream().mapToInt(side -> side.hosts().size()).sum();
        String evidence = sides.stream()
                .map(side -> "etcd cluster " + side.id() + ": " + String.join(", ", side.hosts())
                        + (side.serves() ? " (takes writes)" : " (has no leader)"))
                .collect(Collectors.joining("\n"));
        if (serving > 1) {
            return List.of(Finding.error(ID, "etcd is split: its hosts form several clusters, and each takes writes")
                    .seen(evidence)
                    .fix("keep every side's data. Save each with `provision backup FILE --limit HOST`, then give the"
                            + " one to go on with to `provision restore`, with all hosts listed"));
        }
        return sides.stream()
                .filter(side -> serving == 1 ? !side.serves() : 2 * side.hosts().size() <= all)
                .flatMap(side -> side.hosts().stream())
                .map(name -> Finding.of(
                                ID,
                                site.targets().contains(name) ? Severity.ERROR : Severity.WARNING,
                                "etcd is split: this member's data is of another cluster than its peers'")
                        .on(name)
                        .seen(evidence)
                        .fix("it may hold writes that the others lack, as after a restore without it. To go on with"
                                + " the others' data, stop its etcd and rename the folder `member` in etcd_data_dir;"
                                + " `up` then has it join them. Until then, leave the host out with --limit"))
                .toList();
    }

    /** In hexadecimal, as etcd logs it. */
    static Optional<String> clusterId(Fields data) {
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
