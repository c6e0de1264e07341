package provision.backup;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import provision.checks.UnfinishedRestore;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Inspection;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Stage;

/** {@code backup}: needs the keys of one control-plane host and the snapshot of one etcd member, and nothing else. */
public final class Backup implements Inspection {
    private final BackupStage stage;

    /**
     * Throws a failure if no backup can be written there.
     *
     * @param kept how many stay, if the place is a folder
     * @param scratch a folder with room for one
     */
    public Backup(Path place, Optional<Integer> kept, Age age, Path scratch) {
        Optional<Shelf> shelf = kept.map(count -> new Shelf(place, count));
        shelf.ifPresentOrElse(Shelf::require, () -> Destination.of(place).requireFolder());
        stage = new BackupStage(place, shelf, age, scratch);
    }

    @Override
    public String name() {
        return "backup";
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        return List.of(stage.stage());
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(new Members(), new UnfinishedRestore());
    }

    @Override
    public List<Finding> review(Site site, List<Finding> surveyed) {
        if (site.with(Role.CONTROL_PLANE).isEmpty()) {
            return surveyed;
        }
        if (surveyed.stream().noneMatch(Finding::blocks) && !anyRecord(site)) {
            return List.of(Finding.error("backup-source", "the hosts hold no cluster to back up")
                    .seen("no control-plane host has " + HostRecord.PATH)
                    .fix("check that this is the right inventory; `up` builds a cluster"));
        }
        return site.excusingAbsent(surveyed);
    }

    private static boolean anyRecord(Site site) {
        return site.with(Role.CONTROL_PLANE).stream()
                .anyMatch(host -> host.record().isPresent());
    }

    /** Some member answers, and its data is the cluster's latest. Members outside the limit count too. */
    private static final class Members implements Check {
        @Override
        public List<Round> rounds() {
            return List.of((site, seen) -> site.with(Role.ETCD).stream()
                    .collect(Collectors.toMap(Machine::name, host -> List.<Probe<?>>of(Donor.probe()))));
        }

        @Override
        public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
            Donor best = Donor.chosen(
                            site, Donor.ranked(site, host -> host.answers(seen).get(Donor.probe())))
                    .get(0);
            return best.hasLeader()
                    ? List.of()
                    : List.of(
                            Finding.error("backup-quorum", "etcd has no leader, so a snapshot may lack the last writes")
                                    .seen("of the members that answer, "
                                            + best.host().name() + " is furthest, at revision " + best.revision())
                                    .fix("bring a majority of the members back; if they are lost, add --skip-check"
                                            + " backup-quorum to save what this member has, and restore from that"));
        }
    }
}
