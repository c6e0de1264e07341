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
        return List.of(Need.sameHost("certs"), Need.sameHost("runtime"), Need.any("control-plane"));
    }

    @Override
    public Work describe(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }
        return Services.flagsChecked(site, host, List.of(Component.KUBELET, Component.KUBE_PROXY))
                .want(Kubelet.files(site, host))
                .run(
                        Services.of(site, host, Component.KUBELET, NodeHealth.registered(site, host)),
                        Services.of(site, host, Component.KUBE_PROXY, ServiceHealth.kubeProxy(site, host)))
                .want(new NodeMarks(host.node()));
    }
}
