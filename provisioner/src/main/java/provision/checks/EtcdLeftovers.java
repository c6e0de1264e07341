package provision.checks;

import java.util.List;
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
    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return host.is(Role.ETCD) && host.record().isPresent() ? List.of(probe(host)) : List.of();
    }

    private static Probe<Fields> probe(Machine host) {
        return Probe.fields(Script.of("etcd-data", host.node().etcdDataDir()));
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
        return data.ignoringUnknown().filter(found -> !found.one("started").equals("yes")).stream()
                .map(
                        found -> Finding.error(
                                        "etcd-data-foreign",
                                        "the etcd data folder holds a cluster that provision did not make")
                                .seen(host.node().etcdDataDir()
                                        + "/member exists, and provision has never started etcd on this host"
                                        + EtcdSplit.clusterId(found)
                                                .map(id -> "; it is of etcd cluster " + id)
                                                .orElse(""))
                                .from(host.node().origin("etcd_data_dir"))
                                .fix(
                                        "point etcd_data_dir at an empty folder; or, if that cluster is finished with, move the folder away"))
                .toList();
    }
}
