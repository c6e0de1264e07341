package provision.stages;

import java.util.List;
import java.util.Set;
import provision.checks.NodeHealth;
import provision.checks.ServiceHealth;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Kubelet;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Runs the kubelet and kube-proxy, and labels the node. */
final class NodeStage implements Stage {

    @Override
    public String name() {
        return "node";
    }

    @Override
    public String summary() {
        return "Runs the kubelet and kube-proxy, and labels the node";
    }

    @Override
    public Set<Role> roles() {
        return Stages.NODES;
    }

    @Override
    public List<Need> needs() {
        // A worker is not pointed at apiservers that are still to be started, or to get their new certificates.
        return List.of(
                Need.sameHost("certs"),
                Need.sameHost("runtime"),
                Need.any("control-plane"),
                Need.ended("control-plane"));
    }

    @Override
    public Work describe(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }
        WorkerPath path = new WorkerPath(site, host);
        return Services.flagsChecked(site, host, List.of(Component.KUBELET, Component.KUBE_PROXY))
                .want(new Folder(Kubelet.STATIC_PODS, "755"))
                .want(Kubelet.files(site, host).stream()
                        .map(file -> OutdatedHost.excusing(site, host, file))
                        .toList())
                .and(path.open())
                .want(path.kubeconfigs())
                .and(new NodeBar(host.node().nodeName()).admit(host))
                .and(Registration.on(site, host))
                .run(
                        Services.of(site, host, Component.KUBELET, path.andThen(NodeHealth.registered(site, host))),
                        Services.of(site, host, Component.KUBE_PROXY, ServiceHealth.kubeProxy(site, host)))
                .want(new NodeMarks(host.node()))
                .and(path.finish());
    }
}
