package provision.stages;

import java.util.List;
import java.util.stream.Stream;
import provision.addons.AddOn;
import provision.checks.flags.ComponentFlags;
import provision.checks.flags.RunningSettings;
import provision.cluster.Role;
import provision.components.ComponentDaemon;
import provision.components.DaemonSettings;
import provision.components.node.KubeProxy;
import provision.components.node.Kubelet;
import provision.components.node.NodeHealth;
import provision.components.node.OwnImages;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Runs the kubelet and kube-proxy, and labels the node. */
final class NodeStage {
    static final Stage STAGE = StageSpec.of(
                    "node", "Runs the kubelet and kube-proxy, and labels the node", Role.NODES, NodeStage::work)

            // A worker is not pointed at apiservers that are still to be started, or to get their new certificates.
            .needing(
                    Need.sameHost("binaries"),
                    Need.sameHost("certs"),
                    Need.sameHost("runtime"),
                    Need.any("control-plane"),
                    Need.ended("control-plane"))
            .rollingNodes(RollingNode::of);

    private NodeStage() {}

    private static Work work(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }
        WorkerPath path = new WorkerPath(site, host);
        List<ComponentDaemon> daemons =
                site.network().kubeProxy() ? List.of(Kubelet.DAEMON, KubeProxy.DAEMON) : List.of(Kubelet.DAEMON);
        return ComponentFlags.checked(site, host, daemons)
                .and(byHeldSettings(site, host))
                .want(Folder.of(Kubelet.STATIC_PODS, "755"))
                .want(Kubelet.configurationFiles(site, host).stream()
                        .map(file -> OutdatedHost.excusing(site, host, file))
                        .toList())
                .and(path.open())
                .want(path.kubeconfigs())
                .and(new NodeBar(host.node().nodeName()).admit(host))
                .and(Registration.on(site, host))
                .run(daemons.stream()
                        .map(daemon -> daemon.service(
                                site,
                                host,
                                daemon.equals(Kubelet.DAEMON)
                                        ? path.andThen(daemon.ready(site, host))
                                        : daemon.ready(site, host)))
                        .toArray(Service[]::new))
                .want(new NodeMarks(host.node()).resource())
                .and(path.finish())
                .and(OwnImages.work(site, host))
                .and(cloud(host));
    }

    private static Work cloud(Machine host) {
        if (Kubelet.DAEMON.given(host.node(), "cloud-provider").isEmpty()) {
            return Work.NONE;
        }
        return Work.NONE
                .require(NodeHealth.initialised(host, Severity.WARNING))
                .watch(NodeHealth.initialised(host, Severity.ERROR));
    }

    private static Work byHeldSettings(Site site, Machine host) {
        List<Probe<?>> probes = DaemonSettings.probes(host, Kubelet.DAEMON);
        return probes.isEmpty()
                ? Work.NONE
                : Work.NONE.then(
                        "clear the kubelet's checkpoints",
                        probes,
                        seen -> checkpoints(site, host, seen).and(enforcer(site, host, seen)));
    }

    /** kube-router reads the node's address as it starts, and guards only the pods whose host has that address. */
    private static Work enforcer(Site site, Machine host, Observations seen) {
        boolean moves = DaemonSettings.held(host, Kubelet.DAEMON, seen)
                .filter(held -> !held.get("node-ip").equals(Kubelet.DAEMON.flag(site, host, "node-ip")))
                .isPresent();
        Script delete = Script.of(
                "kubectl-change",
                "delete",
                "pods",
                "--namespace=kube-system",
                "--selector=provision/add-on=" + AddOn.ENFORCER,
                "--field-selector=spec.nodeName=" + host.node().nodeName());
        return moves && site.cluster().hasEnforcer()
                ? Work.NONE.afterwards(Work.NONE.change(
                        host,
                        Change.of("restart the node's enforcer of NetworkPolicy, for its new address", delete)
                                .viaApi()))
                : Work.NONE;
    }

    /** A kubelet refuses to start with another policy than the one in its checkpoint, and rewrites that while it runs. */
    private static Work checkpoints(Site site, Machine host, Observations seen) {
        List<String> outdated = RunningSettings.outdatedCheckpoints(site, host, seen);
        return OwnImages.outdatedNotes(site, host, seen)
                .map(notes -> Work.NONE.then(
                        "clear the kubelet's notes of pulls",
                        notes,
                        found -> drop(
                                host,
                                Stream.concat(
                                                outdated.stream(),
                                                found.known(notes, "the notes")
                                                        .orElse("")
                                                        .lines())
                                        .toList())))
                .orElseGet(() -> drop(host, outdated));
    }

    private static Work drop(Machine host, List<String> files) {
        Script drop = Script.of("drop-checkpoints", files)
                .after(host.init().stop(List.of(Kubelet.DAEMON.name())).text());
        return files.isEmpty()
                ? Work.NONE
                : Work.NONE.change(host, Change.of("stop the kubelet, and remove " + String.join(", ", files), drop));
    }
}
