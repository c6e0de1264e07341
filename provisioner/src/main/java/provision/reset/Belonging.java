package provision.reset;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Each host to be reset is in this inventory's cluster or in none, and its manifest is sound. */
final class Belonging implements Check {
    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return List.of(HostManifest.probe());
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        List<Finding> findings = new ArrayList<>();
        HostManifest.read(seen).ifPresent(manifest -> findings.addAll(manifest.findings()));
        host.record()
                .flatMap(record -> objection(site, host, record))
                .map(reason -> Finding.error("cluster-foreign", "the host belongs to another cluster")
                        .seen(reason)
                        .from(host.node().origin(""))
                        .fix("check its address in the inventory, or leave it out with --limit '!" + host.name()
                                + "'; to wipe it all the same, pass --skip-check cluster-foreign"))
                .ifPresent(findings::add);
        return findings;
    }

    /** The ids alone cannot tell: once the control plane is wiped, a stranger's is the only one left. */
    private static Optional<String> objection(Site site, Machine host, HostRecord record) {
        if (!knowsControlPlane(site, host, record)) {
            return Optional.of(HostRecord.PATH + " names the control plane " + record.controlPlane()
                    + "; the inventory's is " + site.addresses(Role.CONTROL_PLANE));
        }
        List<String> others = site.with(Role.CONTROL_PLANE).stream()
                .filter(other -> !other.equals(host))
                .filter(other -> site.targets().contains(other.name()) || !host.is(Role.CONTROL_PLANE))
                .flatMap(other -> other.record().filter(its -> knowsControlPlane(site, other, its)).stream())
                .map(HostRecord::clusterId)
                .toList();
        return others.isEmpty() || others.contains(record.clusterId())
                ? Optional.empty()
                : Optional.of(HostRecord.PATH + " names cluster " + record.clusterId() + "; the control plane is in "
                        + others.get(0));
    }

    /** A control-plane host that has been given a new address is still known by its name. */
    private static boolean knowsControlPlane(Site site, Machine host, HostRecord record) {
        return (host.is(Role.CONTROL_PLANE)
                        && record.nodeName().equals(host.node().nodeName())
                        && record.controlPlane().containsKey(host.name()))
                || !Collections.disjoint(
                        record.controlPlane().values(),
                        site.addresses(Role.CONTROL_PLANE).values());
    }
}
