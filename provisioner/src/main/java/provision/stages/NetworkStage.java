package provision.stages;

import java.util.List;
import java.util.Set;
import provision.checks.flags.ComponentFlags;
import provision.cluster.Role;
import provision.components.ComponentDaemon;
import provision.components.Daemons;
import provision.components.node.NodeHealth;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Connects pods across nodes, and waits for the node to be Ready. */
final class NetworkStage implements Stage {

    @Override
    public String name() {
        return "network";
    }

    @Override
    public String summary() {
        return "Connects pods across nodes, and waits for the node to be Ready";
    }

    @Override
    public Set<Role> roles() {
        return Role.NODES;
    }

    @Override
    public List<Need> needs() {
        return List.of(Need.sameHost("node"), Need.ended("node"));
    }

    @Override
    public Work describe(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }
        Work work = ComponentFlags.checked(
                        site, host, Daemons.among(site.podNetwork().parts(), ComponentDaemon.class))
                .and(site.podNetwork().onNode(site, host));
        return site.podNetwork().makesNodesReady() ? work.expect(NodeHealth.ready(site, host)) : work;
    }
}
