package provision.upgrade;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import provision.backup.HostBackups;
import provision.checks.ReleaseInUse;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.components.controlplane.ApiHealth;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.components.etcd.Etcd;
import provision.host.Previous;
import provision.host.Probe;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.stages.AdminAccess;
import provision.stages.BinariesStage;
import provision.stages.ControlPlaneStage;
import provision.stages.EtcdStage;
import provision.stages.NetworkStage;
import provision.stages.Stages;

/**
 * The stages of an upgrade. They are those of the playbook, with its checks, in the order that the skew policy asks
 * for, and with each binary put in place just before its service restarts.
 */
record Phases(List<Stage> playbook, Supplier<Assessment> assessment, HostBackups backups) {

    private static final String APISERVER = Component.APISERVER.binary();

    private static final List<Daemon> CONTROLLERS = List.of(Controllers.MANAGER, Controllers.SCHEDULER);
    private static final Work IDLE = Work.skip("nothing to upgrade");

    /** Each waits for all earlier ones on all hosts, so a failure anywhere halts everything. */
    List<Stage> all() {
        List<Stage> phases = new ArrayList<>(List.of(upload(), backup()));
        Stream.of("prepare", "certs").forEach(name -> listed(name).ifPresent(phases::add));
        phases.addAll(List.of(etcd(), apiserver(), controllers(), node(), network(), binaries()));
        List<String> placed = Stream.concat(phases.stream().map(Stage::name), Stream.of("runtime"))
                .toList();
        playbook.stream().filter(stage -> !placed.contains(stage.name())).forEach(phases::add);
        phases.replaceAll(phase -> copy(phase)
                .doing((site, host) -> assessment.get().due() ? phase.describe(site, host) : idle(phase, site)));
        phases.add(finish());
        List<Stage> stages = new ArrayList<>();
        for (Stage phase : phases) {
            stages.add(StageSpec.like(phase)
                    .rollingLike(phase)
                    .needing(stages.stream()
                            .map(earlier -> Need.listed(earlier.name(), Role.ALL))
                            .toList())
                    .needing(phase.needs()));
        }
        return stages;
    }

    /** Of what a stage waits for in {@code up}, it keeps only the order among its own hosts. */
    private static StageSpec copy(Stage stage) {
        return StageSpec.like(stage)
                .rollingLike(stage)
                .needing(stage.needs().stream()
                        .filter(need -> need.stage().equals(stage.name()))
                        .toList());
    }

    /** The admin kubeconfig is renewed even when there is nothing to upgrade. */
    private static Work idle(Stage phase, Site site) {
        return phase.name().equals("control-plane") ? AdminAccess.save(site).and(IDLE) : IDLE;
    }

    private Stage upload() {
        return StageSpec.of(
                "upload",
                "Puts the new binaries beside the installed ones, and tries them there",
                Role.ALL,
                (site, host) ->
                        new Staging(site, host).upload(assessment.get().of(host).outdated()));
    }

    private Stage backup() {
        return StageSpec.of(
                "backup", "Takes a backup, which stays on the control-plane hosts", Set.of(), (site, host) -> {
                    Assessment found = assessment.get();
                    String first = found.earlierBackup().orElse(HostBackups.locate(site, found.backupFile()));
                    Work work = found.backsUp()
                            ? Work.NONE.act(
                                    "save a backup as " + HostBackups.FOLDER + "/" + found.backupFile(),
                                    context -> backups.take(site, context, found.backupFile()))
                            : Work.NONE;
                    Change note = Unfinished.begin(first, ReleaseInUse.on(site));
                    return work.act("note on the hosts that an upgrade has begun", context -> {
                        for (Standing each : found.targeted()) {
                            context.apply(each.host(), note);
                        }
                    });
                });
    }

    private Stage etcd() {
        Stage etcd = required("etcd");
        return copy(etcd)
                .doing((site, host) ->
                        etcd.around(site, host, replace(Etcd.DAEMON, site, host).and(EtcdStage.work(site, host))));
    }

    private Stage apiserver() {
        Stage controlPlane = required("control-plane");
        return StageSpec.of(
                        "apiserver",
                        "Replaces the apiservers, one at a time",
                        controlPlane.roles(),
                        (site, host) -> controlPlane
                                .before(site, host)
                                .and(replace(ApiServer.DAEMON, site, host))
                                .run(ApiServer.DAEMON.service(site, host))
                                .expect(ApiHealth.listedInService(site, host)))
                .rolling(controlPlane::rollout);
    }

    private Stage controllers() {
        Stage controlPlane = required("control-plane");
        return copy(controlPlane).doing((site, host) -> {
            // Once its clients are new, an apiserver that dies must not be taken back to a version older than theirs.
            Work commit = assessment.get().of(host).pends(List.of(APISERVER))
                    ? Work.NONE.change(host, Change.of("drop the previous apiserver", Previous.forgetOutlived()))
                    : Work.NONE;
            return controlPlane.around(
                    site,
                    host,
                    replace(Daemons.names(CONTROLLERS), commit, site, host)
                            .and(ControlPlaneStage.conditions(site, host))
                            .and(ControlPlaneStage.afterApiserver(site, host)));
        });
    }

    /** It replaces the binaries that no other phase does. */
    private Stage node() {
        Stage runtime = required("runtime");
        Stage node = required("node");
        return copy(node)
                .doing((site, host) -> {
                    if (!host.node().runsPods()) {
                        return node.describe(site, host);
                    }
                    List<String> names = new ArrayList<>(site.binaries(host));
                    Stream.of(
                                    Etcd.DAEMON.binaries(),
                                    ApiServer.DAEMON.binaries(),
                                    Daemons.names(CONTROLLERS),
                                    Daemons.names(Daemons.ofNetwork(site, host)))
                            .forEach(names::removeAll);
                    return runtime.before(site, host)
                            .and(node.before(site, host))
                            .and(new Staging(site, host).install(names))
                            .and(runtime.describe(site, host))
                            .and(node.describe(site, host))
                            .expect(new NodeUpgrade(assessment.get(), site, host).back());
                })
                .rollingNodes((site, host) -> new NodeUpgrade(assessment.get(), site, host).rollout());
    }

    /** Pods keep their routes while the network's daemons restart, so it needs no drain. */
    private Stage network() {
        Stage network = required("network");
        return copy(network)
                .doing((site, host) -> network.around(
                        site,
                        host,
                        replace(Daemons.names(Daemons.ofNetwork(site, host)), Work.NONE, site, host)
                                .and(NetworkStage.work(site, host))));
    }

    /** By now they are all in place, and what is left is the hosts' record of their releases. */
    private Stage binaries() {
        Stage binaries = required("binaries");
        return copy(binaries).doing((site, host) -> binaries.around(site, host, BinariesStage.onceInPlace(site, host)));
    }

    /** It also runs with nothing to upgrade, since a refused upgrade may have left its uploads. */
    private Stage finish() {
        return StageSpec.of("finish", "Removes what the upgrade kept on the hosts", Role.ALL, (site, host) -> {
            Work end = Work.NONE.change(host, Unfinished.end());
            Probe<String> uploads = Probe.exists(host.binary(Staging.FOLDER));
            return assessment.get().due()
                    ? end
                    : Work.NONE.then(
                            "remove uploads",
                            uploads,
                            seen -> seen.known(uploads, "the uploads").isPresent() ? end : IDLE);
        });
    }

    /** A binary is replaced only once nothing can keep its service from restarting. */
    private Work replace(Daemon daemon, Site site, Machine host) {
        return replace(
                daemon.binaries(),
                Work.NONE.require(daemon.rollout(site, host).orElseThrow().gate()),
                site,
                host);
    }

    private Work replace(List<String> names, Work first, Site site, Machine host) {
        List<String> outdated = assessment.get().of(host).outdated().stream()
                .filter(names::contains)
                .toList();
        return outdated.isEmpty() ? Work.NONE : first.and(new Staging(site, host).install(outdated));
    }

    private Optional<Stage> listed(String name) {
        return playbook.stream().filter(stage -> stage.name().equals(name)).findFirst();
    }

    /** A playbook may leave a stage out, but its services are upgraded with the others. */
    private Stage required(String name) {
        return listed(name)
                .or(() -> Stages.builtIn().stream()
                        .filter(stage -> stage.name().equals(name))
                        .findFirst())
                .orElseThrow();
    }
}
