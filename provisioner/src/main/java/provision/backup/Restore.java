package provision.backup;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.addons.CoreDns;
import provision.checks.EncryptionChange;
import provision.checks.EncryptionKeys;
import provision.checks.EtcdMembership;
import provision.checks.EtcdSplit;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Procedure;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.ssh.Shell;
import provision.stages.EtcdStage;

/**
 * {@code restore}: the playbook's stages under the backup's keys, with every member's data replaced before etcd starts.
 * A repeated run replaces the data anew, so it depends on nothing that a killed one left.
 */
public final class Restore implements Procedure {
    private static final String BACKUP = "restore-backup";
    private static final String BEGIN = "restore-begin";
    private static final String UNPACK = "restore-unpack";
    private static final String STOP = "restore-stop";
    private static final String SWAP = "restore-swap";
    private static final String COMMIT = "restore-commit";
    private static final String NODES = "restore-nodes";
    private static final Set<Role> CENTRAL = Set.of(Role.ETCD, Role.CONTROL_PLANE);

    private final String name;
    private final Instant now;
    private final HostBackups onHosts;
    private final Undo undo;
    private volatile @Nullable BackupFile backup;
    private volatile @Nullable Site own;

    /** Reads the whole backup, and throws a failure unless it is sound. One that is on a host is read once that is reached. */
    public Restore(Path file, Optional<Path> identity, HostBackups onHosts, Instant now) {
        this.name = file.toString();
        this.now = now;
        this.onHosts = onHosts;
        this.undo = new Undo(onHosts, now);
        this.backup = HostBackups.isRemote(file) ? null : BackupFile.verify(file, identity, onHosts.scratch());
    }

    @Override
    public void fetch(Site surveyed, Map<String, Shell> shells) {
        own = surveyed;
        if (backup == null) {
            backup = onHosts.fetch(name, surveyed, shells);
        }
    }

    private BackupFile backup() {
        return Objects.requireNonNull(backup, "the hosts have not been reached");
    }

    private Replacement replacement() {
        return new Replacement(backup(), now);
    }

    /** The commands that undo this restore, once it has run. */
    public List<String> undoing() {
        return undo.names().stream().map(Undo::command).toList();
    }

    @Override
    public boolean founds() {
        return true;
    }

    /** Every member gets the same data, and each side's is kept. */
    @Override
    public boolean mends(Site site, Finding disagreement) {
        return disagreement.id().equals(EtcdSplit.ID);
    }

    @Override
    public String name() {
        return "restore";
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        List<String> lacking = Stream.of("prepare", "binaries", "certs", "etcd", "control-plane", "node")
                .filter(needed ->
                        playbook.stream().noneMatch(stage -> stage.name().equals(needed)))
                .toList();
        if (!lacking.isEmpty()) {
            throw new Failure(Finding.error("usage", "the playbook lacks stages that a restore needs")
                    .seen("it does not list " + String.join(", ", lacking))
                    .fix("name the playbook that built the cluster, or leave --playbook out"));
        }
        List<Stage> stages = new ArrayList<>();
        stages.add(StageSpec.of(
                BACKUP,
                "Backs up the present data, so that the restore can be undone",
                Set.of(),
                (site, host) -> undo.work(Objects.requireNonNull(own))));
        stages.add(StageSpec.of(
                        BEGIN,
                        "Marks the hosts as being restored",
                        CENTRAL,
                        (site, host) -> replacement().begin(host, undo.names()))
                .needing(Need.listed(BACKUP, Set.of())));
        for (Stage stage : playbook) {
            // It gets no rollout: what served when the run began has been stopped since, and must start together.
            StageSpec same = StageSpec.like(stage).needing(stage.needs());
            switch (stage.name()) {
                case "prepare" -> stages.add(same.needing(Need.all(BEGIN)));
                case "certs" ->
                    stages.add(same.doing((site, host) -> stage.describe(site, host)
                            .and(replacement().ownKeys(host))
                            .and(NamedFiles.restored(site, host, backup().keys()))));
                case "etcd" -> {
                    stages.addAll(replacingTheData());
                    stages.add(same.needing(Need.all(COMMIT))
                            .doing((site, host) -> stage.around(site, host, EtcdStage.withData(site, host))
                                    .expect(replacement().served())));
                }
                case "node" -> {
                    stages.add(same.needing(Need.sameHost(STOP))
                            .doing((site, host) -> Rejoining.around(site, host, stage.describe(site, host))));
                    stages.add(StageSpec.of(
                                    NODES,
                                    "Reports the Nodes that are no host of the inventory",
                                    Set.of(),
                                    StaleNodes::work)
                            .needing(Need.any("control-plane")));
                }
                case "network" -> stages.add(same.needing(Need.ended(NODES)));
                case "dns" ->
                    stages.add(same.doing((site, host) -> newDnsPods(host).and(stage.describe(site, host))));
                default -> stages.add(same);
            }
        }
        return stages;
    }

    /** CoreDNS backs off while the API is away, and meanwhile answers from the data that was replaced. */
    private static Work newDnsPods(Machine host) {
        Script delete = Script.of(
                "kubectl-change",
                "delete",
                "pods",
                "--namespace=kube-system",
                "--selector=" + CoreDns.LABEL + "=" + CoreDns.SERVICE,
                "--wait=false");
        return Work.NONE.change(
                host, Change.of("replace CoreDNS's pods", delete).viaApi());
    }

    private List<Stage> replacingTheData() {
        Need[] installed = Stream.of("binaries", "certs")
                .map(stage -> Need.all(stage, Role.ETCD, Role.CONTROL_PLANE))
                .toArray(Need[]::new);
        return List.of(
                StageSpec.of(
                                UNPACK,
                                "Unpacks the snapshot beside each member's data",
                                Set.of(Role.ETCD),
                                (site, host) -> replacement().unpack(site, host))
                        .needing(installed),
                StageSpec.of(
                                STOP,
                                "Stops the control plane, and marks the nodes' services for a restart",
                                Role.ALL,
                                (site, host) -> replacement().stop(site, host))
                        .needing(Need.all(UNPACK)),
                StageSpec.of(
                                SWAP,
                                "Stops etcd, and puts the unpacked data in place of the old",
                                Set.of(Role.ETCD),
                                (site, host) -> replacement().swap(site, host))
                        .needing(Need.all(STOP, Role.ETCD, Role.CONTROL_PLANE)),
                StageSpec.of(
                                COMMIT,
                                "Takes the marks away, now that every member has the backup's data",
                                CENTRAL,
                                (site, host) -> replacement().commit(site, host))
                        .needing(Need.all(SWAP), Need.ended(STOP)));
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return Stream.concat(
                        Stream.of(
                                new BackupFit(() -> backup().contents()),
                                OwnKeys.deliveredHoldAll(this::backup),
                                new LetBack(this::backup, () -> Objects.requireNonNull(own)),
                                new RoomToUnpack(() -> backup().snapshotSize())),
                        usual.stream().filter(check -> !(check instanceof EtcdMembership)))
                .toList();
    }

    /** What {@code up} says of the members' present data, which is about to be replaced. */
    @Override
    public Set<String> moot() {
        return Set.of(
                "restore-unfinished",
                "rotation-unfinished",
                "version-change",
                "version-older",
                "upgrade-unfinished",
                EncryptionKeys.ID,
                EncryptionChange.ID,
                "node-drain",
                "disruption-budget",
                "taint-evicts");
    }

    @Override
    public Site adopt(Site surveyed) {
        return surveyed.withIdentity(backup().contents().clusterId(), backup().trust());
    }

    @Override
    public List<Finding> review(Site site, List<Finding> surveyed) {
        return RestoreHosts.review(site, surveyed);
    }

    @Override
    public Optional<String> question(Site site, List<Finding> preflight) {
        return Optional.of("This puts the cluster back to "
                + backup().contents().taken()
                + ": every change to its objects since then is undone.\nThe API is down meanwhile. The present data on "
                + site.with(Role.ETCD).stream().map(Machine::name).collect(Collectors.joining(", "))
                + " is backed up first if a member can give it, and is moved aside, not deleted."
                + preflight.stream()
                        .filter(finding -> finding.id().equals(LetBack.ID) && finding.severity() == Severity.WARNING)
                        .map(finding -> "\nNote that " + finding.message() + ": "
                                + finding.evidence().replace("\n", ", ") + ".")
                        .collect(Collectors.joining()));
    }
}
