package provision.maintenance;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import provision.checks.UnfinishedRestore;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdHealth;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Etcdctl;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Procedure;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.stages.Defragmentation;

/** {@code defrag}. It needs etcd's quorum, and no API. */
public final class Defrag implements Procedure, Check {
    @Override
    public String name() {
        return "defrag";
    }

    @Override
    public Binaries binaries() {
        return Binaries.NONE;
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(this, new UnfinishedRestore());
    }

    private static boolean concerns(Site site, Machine host) {
        return site.targets().contains(host.name()) && Etcd.veterans(site).contains(host);
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return concerns(site, host)
                ? Stream.<Probe<?>>concat(
                                Stream.of(Etcd.roll(site), Etcdctl.OWN), Defragmentation.room(host).probes().stream())
                        .toList()
                : List.of();
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!concerns(site, host)) {
            return List.of();
        }
        List<Finding> unwell =
                EtcdHealth.servingDespite(Set.of("NOSPACE")).judge().apply(seen);
        return unwell.isEmpty()
                ? Defragmentation.room(host).judge().apply(seen)
                : unwell.stream()
                        .map(finding -> finding.then("provision status"))
                        .toList();
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        if (site.targeted().stream().noneMatch(host -> concerns(site, host))) {
            return List.of(Finding.error(
                            "maintenance-no-cluster", "none of the chosen hosts that were reached runs etcd")
                    .seen("etcd's hosts are "
                            + String.join(", ", site.addresses(Role.ETCD).keySet()))
                    .fix("widen --limit; if there is no cluster yet, `up` builds one"));
        }
        return seen.values().stream()
                .flatMap(answers -> answers.get(Etcd.roll(site)).ignoringUnknown().stream())
                .limit(1)
                .filter(roll -> roll.voters().size() < 3)
                .map(roll -> Finding.warning(
                                "etcd-defragmented",
                                "with fewer than three members, the API pauses while one is defragmented")
                        .seen(roll.summary())
                        .fix("none is needed; pods keep running"))
                .toList();
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        return List.of(StageSpec.of(
                name(),
                "Compacts and defragments etcd, and clears a space alarm",
                Set.of(),
                (site, host) -> Work.NONE.act(
                        Defragmentation.DESCRIPTION + "; then clear a space alarm",
                        context -> context.report(
                                Finding.info("etcd-defragmented", "etcd's members were defragmented, in this order")
                                        .seen(new Defragmentation(site, context).run())
                                        .fix("none is needed")))));
    }
}
