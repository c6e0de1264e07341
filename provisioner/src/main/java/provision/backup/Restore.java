package provision.backup;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.checks.DepartedHosts;
import provision.checks.EtcdMembership;
import provision.cluster.Role;
import provision.components.CoreDns;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Procedure;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/**
 * {@code restore}: the playbook's stages under the backup's keys, with every member's data replaced before etcd starts.
 * A repeated run replaces the data anew, so it depends on nothing that a killed one left.
 */
public final class Restore implements Procedure {
    private static final String BEGIN = "restore-begin";
    private static final String UNPACK = "restore-unpack";
    private static final String STOP = "restore-stop";
    private static final String SWAP = "restore-swap";
    private static final String COMMIT = "restore-commit";
    private static final String NODES = "restore-nodes";
    private static final Set<Role> CENTRAL = Set.of(Role.ETCD, Role.CONTROL_PLANE);

    /** What {@code up} says of the members' present data, which is about to be replaced. */
    private static final Set<String> MOOT =
            Set.of("restore-unfinished", "etcd-member-foreign", "version-change", "upgrade-unfinished");

    private final BackupFile backup;
    private final Replacement replacement;

    /** Reads the whole backup, and throws a failure unless it is sound. */
    public Restore(Path file, Instant now) {
        backup = BackupFile.verify(file);
        replacement = new Replacement(backup, now);
    }

    @Override
    public String name() {
        return "restore";
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        List<String> lacking = Stream.of("prepare", "binaries", "certs", "etcd", "control-plane", "node")
                .filter(name ->
                        playbook.stream().noneMatch(stage -> stage.name().equals(name)))
                .toList();
        if (!lacking.isEmpty()) {
            throw new Failure(Finding.error("usage", "the playbook lacks stages that a restore needs")
                    .seen("it does not list " + String.join(", ", lacking))
                    .fix("name the playbook that built the cluster, or leave --playbook out"));
        }
        List<Stage> stages = new ArrayList<>();
        stages.add(new Phase(BEGIN, "Marks the hosts as being restored", CENTRAL, List.of(), replacement::begin));
        for (Stage stage : playbook) {
            switch (stage.name()) {
                case "prepare" -> stages.add(new Amended(stage, Need.all(BEGIN)));
                case "etcd" -> {
                    stages.addAll(replacingTheData());
                    stages.add(new Amended(stage, Need.all(COMMIT)).with(replacement::start));
                }
                case "node" -> {
                    stages.add(new Amended(stage, Need.sameHost(STOP)).with(Rejoining::around));
                    stages.add(new Phase(
                            NODES,
                            "Reports the Nodes that are no host of the inventory",
                            Set.of(),
                            List.of(Need.any("control-plane")),
                            StaleNodes::work));
                }
                case "network" -> stages.add(new Amended(stage, Need.ended(NODES)));
                case "dns" -> stages.add(new Amended(stage).with(Restore::withNewDnsPods));
                default -> stages.add(new Amended(stage));
            }
        }
        return stages;
    }

    /** CoreDNS backs off while the API is away, and meanwhile answers from the data that was replaced. */
    private static Work withNewDnsPods(Site site, Machine host, Work dnsStage) {
        Script delete = Script.of(
                "kubectl-change",
                "delete",
                "pods",
                "--namespace=kube-system",
                "--selector=" + CoreDns.LABEL + "=" + CoreDns.SERVICE,
                "--wait=false");
        return Work.NONE
                .change(host, Change.of("replace CoreDNS's pods", delete).viaApi())
                .and(dnsStage);
    }

    private List<Stage> replacingTheData() {
        Need[] installed = Stream.of("binaries", "certs")
                .map(name -> Need.all(name, Role.ETCD, Role.CONTROL_PLANE))
                .toArray(Need[]::new);
        return List.of(
                new Phase(
                        UNPACK,
                        "Unpacks the snapshot beside each member's data",
                        Set.of(Role.ETCD),
                        List.of(installed),
                        replacement::unpack),
                new Phase(
                        STOP,
                        "Stops the control plane, and marks the nodes' services for a restart",
                        Set.of(Role.values()),
                        List.of(Need.all(UNPACK)),
                        replacement::stop),
                new Phase(
                        SWAP,
                        "Stops etcd, and puts the unpacked data in place of the old",
                        Set.of(Role.ETCD),
                        List.of(Need.all(STOP, Role.ETCD, Role.CONTROL_PLANE)),
                        replacement::swap),
                new Phase(
                        COMMIT,
                        "Takes the marks away, now that every member has the backup's data",
                        CENTRAL,
                        List.of(Need.all(SWAP), Need.ended(STOP)),
                        replacement::commit));
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return Stream.concat(
                        Stream.of(new BackupFit(backup.contents()), new RoomToUnpack(backup.snapshotSize())),
                        usual.stream()
                                .filter(check -> !(check instanceof EtcdMembership || check instanceof DepartedHosts))
                                .<Check>map(check -> new Without(MOOT, check)))
                .toList();
    }

    @Override
    public Site adopt(Site surveyed) {
        return new Site(
                surveyed.cluster(),
                surveyed.machines(),
                surveyed.targets(),
                surveyed.addresses(),
                backup.contents().clusterId(),
                backup.trust(),
                surveyed.artifacts(),
                surveyed.clock());
    }

    @Override
    public List<Finding> review(Site site, List<Finding> surveyed) {
        return RestoreHosts.review(site, surveyed);
    }

    @Override
    public Optional<String> question(Site site) {
        return Optional.of("This puts the cluster back to " + backup.contents().taken()
                + ": every change to its objects since then is undone.\nThe API is down meanwhile. The present data on "
                + site.with(Role.ETCD).stream().map(Machine::name).collect(Collectors.joining(", "))
                + " is moved aside, not deleted.");
    }
}
