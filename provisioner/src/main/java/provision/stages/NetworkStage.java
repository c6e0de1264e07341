package provision.stages;

import provision.checks.flags.ComponentFlags;
import provision.cluster.Role;
import provision.components.ComponentDaemon;
import provision.components.Daemons;
import provision.components.node.NodeHealth;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Connects pods across nodes, and waits for the node to be Ready. */
public final class NetworkStage {
    static final Stage STAGE = StageSpec.of(
                    "network",
                    "Connects pods across nodes, and waits for the node to be Ready",
                    Role.NODES,
                    NetworkStage::work)
            .needing(Need.sameHost("runtime"), Need.sameHost("node"), Need.ended("node"))
            .rollingNodes(RollingNode::of);

    private NetworkStage() {}

    public static Work work(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }
        Work work = ComponentFlags.checked(
                        site, host, Daemons.among(site.podNetwork().parts(), ComponentDaemon.class))
                .and(site.podNetwork().onNode(site, host));
        return (site.podNetwork().makesNodesReady() ? work.expect(NodeHealth.ready(site, host)) : work)
                .and(Tidying.after(Role.WORKER, site, host));
    }
}
