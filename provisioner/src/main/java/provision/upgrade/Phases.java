package provision.upgrade;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import provision.backup.HostBackups;
import provision.checks.ReleaseInUse;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.components.controlplane.ApiHealth;
import provision.host.Previous;
import provision.host.Probe;
import provision.plan.BinaryFile;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;
import provision.stages.AdminAccess;
import provision.stages.Stages;

/**
 * The stages of an upgrade. They are those of the playbook, with its checks, in the order that the skew policy asks
 * for, and with each binary put in place just before its service restarts.
 */
record Phases(List<Stage> playbook, Supplier<Assessment> assessment, HostBackups backups) {

    private static final String APISERVER = Component.APISERVER.binary();
    private static final String FLANNELD = Component.FLANNELD.binary();
    private static final List<String> OF_ETCD = List.of(Component.ETCD.binary(), "etcdctl");
    private static final List<String> OF_APISERVER = List.of(APISERVER, "kubectl");
    private static final List<String> OF_CONTROLLERS =
            List.of(Component.CONTROLLER_MANAGER.binary(), Component.SCHEDULER.binary());
    private static final Work IDLE = Work.skip("nothing to upgrade");

    List<Stage> all() {
        List<Phase> phases = new ArrayList<>(List.of(upload(), backup()));
        Stream.of("prepare", "certs")
                .forEach(name -> listed(name).map(Phase::of).ifPresent(phases::add));
        phases.addAll(List.of(etcd(), apiserver(), controllers(), node(), network(), binaries()));
        List<String> placed = Stream.concat(phases.stream().map(Phase::name), Stream.of("runtime"))
                .toList();
        playbook.stream().filter(stage -> !placed.contains(stage.name())).forEach(stage -> phases.add(Phase.of(stage)));
        phases.replaceAll(phase ->
                phase.doing((site, host) -> assessment.get().due() ? phase.describe(site, host) : idle(phase, site)));
        phases.add(finish());
        return inSequence(phases);
    }

    /** The admin kubeconfig is renewed even when there is nothing to upgrade. */
    private static Work idle(Phase phase, Site site) {
        return phase.name().equals("control-plane") ? AdminAccess.save(site).and(IDLE) : IDLE;
    }

    /** Each waits for all earlier ones on all hosts, so a failure anywhere halts everything. */
    private static List<Stage> inSequence(List<Phase> phases) {
        List<Stage> stages = new ArrayList<>();
        for (Phase phase : phases) {
            stages.add(phase.needing(Stream.concat(
                            stages.stream().map(earlier -> Need.listed(earlier.name(), Role.ALL)),
                            phase.needs().stream())
                    .toList()));
        }
        return stages;
    }

    private Phase upload() {
        return Phase.of(
                "upload",
                "Puts the new binaries beside the installed ones, and tries them there",
                Role.ALL,
                (site, host) ->
                        new Staging(site, host).upload(assessment.get().of(host).outdated()));
    }

    private Phase backup() {
        return Phase.of("backup", "Takes a backup, which stays on the control-plane hosts", Set.of(), (site, host) -> {
            Assessment found = assessment.get();
            String first = found.earlierBackup().orElse(HostBackups.locate(site, found.backupFile()));
            Work work = found.backsUp()
                    ? Work.NONE.act(
                            "save a backup as " + HostBackups.FOLDER + "/" + found.backupFile(),
                            hands -> backups.take(site, hands, found.backupFile()))
                    : Work.NONE;
            Change note = Unfinished.begin(first, ReleaseInUse.on(site));
            return work.act("note on the hosts that an upgrade has begun", hands -> {
                for (Standing each : found.targeted()) {
                    hands.apply(each.host(), note);
                }
            });
        });
    }

    private Phase etcd() {
        Stage etcd = required("etcd");
        return Phase.of(etcd)
                .doing((site, host) ->
                        replacing(OF_ETCD, gate(etcd, site, host), etcd.describe(site, host), site, host));
    }

    private Phase apiserver() {
        Stage controlPlane = required("control-plane");
        return Phase.of("apiserver", "Replaces the apiservers, one at a time", controlPlane.roles(), (site, host) -> {
                    Work whole = controlPlane.describe(site, host);
                    Work own = guards(whole)
                            .and(only(whole, Phases::runsApiserver))
                            .expect(ApiHealth.listedInService(site, host));
                    return replacing(OF_APISERVER, gate(controlPlane, site, host), own, site, host);
                })
                .rolling(controlPlane::rollout);
    }

    private Phase controllers() {
        Stage controlPlane = required("control-plane");
        return Phase.of(controlPlane).doing((site, host) -> {
            Work rest = only(controlPlane.describe(site, host), step -> !runsApiserver(step));
            // Once its clients are new, an apiserver that dies must not be taken back to a version older than theirs.
            Work commit = assessment.get().of(host).pends(List.of(APISERVER))
                    ? Work.NONE.change(host, Change.of("drop the previous apiserver", Previous.forgetOutlived()))
                    : Work.NONE;
            return replacing(OF_CONTROLLERS, commit, rest, site, host);
        });
    }

    private Phase node() {
        Stage runtime = required("runtime");
        Stage node = required("node");
        return Phase.of(node)
                .doing((site, host) -> {
                    Work services = runtime.describe(site, host);
                    Work kubelet = node.describe(site, host);
                    if (!host.node().runsPods()) {
                        return kubelet;
                    }
                    List<String> names = new ArrayList<>(site.binaries(host));
                    Stream.of(OF_ETCD, OF_APISERVER, OF_CONTROLLERS, List.of(FLANNELD))
                            .forEach(names::removeAll);
                    Work change =
                            new Staging(site, host).install(names).and(services).and(kubelet);
                    return new NodeTurn(assessment.get(), site, host)
                            .around(guards(services).and(guards(kubelet)), change);
                })
                .rolling((site, host) -> Optional.of(new NodeTurn(assessment.get(), site, host).rollout())
                        .filter(rollout -> host.node().runsPods()));
    }

    /** Pods keep their routes while flanneld restarts, so it needs no drain. */
    private Phase network() {
        Stage network = required("network");
        Expectation open = Expectation.of("its turn", List.of(), seen -> List.of());
        return Phase.of(network)
                .doing((site, host) ->
                        replacing(List.of(FLANNELD), Work.NONE, network.describe(site, host), site, host))
                .rolling((site, host) -> Optional.of(new Rollout(FLANNELD, open, open))
                        .filter(rollout -> !Daemons.ofNetwork(site, host).isEmpty()));
    }

    /** By now they are all in place, and what is left is the hosts' record of their releases. */
    private Phase binaries() {
        Stage binaries = required("binaries");
        return Phase.of(binaries)
                .doing((site, host) -> only(
                        binaries.describe(site, host),
                        step -> !(step instanceof Step.Converge converge
                                && converge.resources().stream().anyMatch(BinaryFile.class::isInstance))));
    }

    /** It also runs with nothing to upgrade, since a refused upgrade may have left its uploads. */
    private Phase finish() {
        return Phase.of("finish", "Removes what the upgrade kept on the hosts", Role.ALL, (site, host) -> {
            Work end = Work.NONE.change(host, Unfinished.end());
            Probe<String> uploads = Probe.exists(host.binary(Staging.FOLDER));
            return assessment.get().due()
                    ? end
                    : Work.NONE.then(
                            "remove uploads",
                            uploads,
                            seen -> seen.get(uploads).value().isPresent() ? end : IDLE);
        });
    }

    /** A binary is replaced only once nothing can keep its service from restarting. */
    private Work replacing(List<String> names, Work first, Work work, Site site, Machine host) {
        List<String> outdated = assessment.get().of(host).outdated().stream()
                .filter(names::contains)
                .toList();
        if (outdated.isEmpty()) {
            return work;
        }
        int guards = guards(work).steps().size();
        return guards(work)
                .and(first)
                .and(new Staging(site, host).install(outdated))
                .and(new Work(work.steps().subList(guards, work.steps().size())));
    }

    private static Work gate(Stage stage, Site site, Machine host) {
        return stage.rollout(site, host)
                .map(rollout -> Work.NONE.and(new Step.Require(rollout.gate())))
                .orElse(Work.NONE);
    }

    /** The checks that the playbook puts before a stage. */
    private static Work guards(Work work) {
        return new Work(
                work.steps().stream().takeWhile(Step.Require.class::isInstance).toList());
    }

    private static Work only(Work work, Predicate<Step> kept) {
        return new Work(work.steps().stream().filter(kept).toList());
    }

    private static boolean runsApiserver(Step step) {
        return step instanceof Step.Run run
                && run.services().stream().anyMatch(service -> service.name().equals(APISERVER));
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
