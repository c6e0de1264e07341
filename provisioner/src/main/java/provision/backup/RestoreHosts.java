package provision.backup;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.plan.Machine;
import provision.plan.Site;

/** Whether these are hosts to restore onto: fresh ones or the backup's own, and all that hold data or serve it. */
final class RestoreHosts {
    private static final Set<String> KEYS = Set.of("cluster-keys", "control-plane-unreachable");

    private RestoreHosts() {}

    /** @param site with the backup's cluster id */
    static List<Finding> review(Site site, List<Finding> surveyed) {
        List<Finding> findings = new ArrayList<>(
                surveyed.stream().filter(finding -> !settled(site, finding)).toList());
        for (Machine host : site.machines().values()) {
            host.record()
                    .filter(record -> !record.clusterId().equals(site.clusterId()))
                    .ifPresent(record -> findings.add(foreign(site, host, record.clusterId())));
        }
        for (Node node : site.cluster().nodes()) {
            boolean within = site.targets().contains(node.name());
            if (node.is(Role.ETCD) || node.is(Role.CONTROL_PLANE)) {
                if (!within || !site.machines().containsKey(node.name())) {
                    findings.add(absent(node, within));
                }
            } else if (!within) {
                findings.add(Finding.warning("restore-hosts", "the node is outside --limit, and is not restarted")
                        .on(node.name())
                        .seen("its kubelet and kube-proxy may remember objects of after the backup")
                        .fix("restart them once the restore is done, or boot the host only then"));
            }
        }
        findings.addAll(departed(site));
        return findings;
    }

    /** The backup, not the hosts' majority, says which cluster this is and what its keys are. */
    private static boolean settled(Site site, Finding finding) {
        Machine host = finding.host() == null ? null : site.machines().get(finding.host());
        return KEYS.contains(finding.id())
                || (finding.id().equals("cluster-foreign")
                        && host != null
                        && host.record().isPresent());
    }

    private static Finding foreign(Site site, Machine host, String its) {
        return Finding.error("backup-foreign", "the backup is of another cluster than the host")
                .on(host.name())
                .seen("the backup is of cluster " + site.clusterId() + "; the host is in " + its)
                .fix("check the file and the inventory; to give these hosts to the backup's cluster,"
                        + " save their own with `provision backup`, and then run `provision reset` on them");
    }

    private static Finding absent(Node node, boolean withinLimit) {
        return Finding.error("restore-hosts", "a restore needs every etcd and control-plane host of the inventory")
                .on(node.name())
                .seen(withinLimit ? "the host could not be looked at" : "the host is outside --limit")
                .from(node.origin(""))
                .fix("include it; if it is lost, take it out of the inventory or put a fresh host in its place:"
                        + " the restored etcd has exactly the members that the inventory lists");
    }

    private static List<Finding> departed(Site site) {
        Map<String, String> gone = new TreeMap<>();
        site.machines().values().stream()
                .flatMap(host -> host.record().stream())
                .filter(record -> record.clusterId().equals(site.clusterId()))
                .flatMap(record -> Stream.of(record.etcd(), record.controlPlane()))
                .forEach(gone::putAll);
        gone.values().removeAll(site.addresses().values());
        return gone.isEmpty()
                ? List.of()
                : List.of(
                        Finding.warning("restore-hosts", "former etcd or control-plane hosts are left as they are")
                                .seen("no longer in those groups: " + gone)
                                .fix(
                                        "keep them off: the restored etcd turns their members away, but they hold the cluster's keys and could serve"
                                                + " the old data. Their disks may have the only copy of the last writes, so keep those until you are sure"));
    }
}
