package provision.stages;

import java.util.List;
import java.util.Set;
import provision.checks.PodHealth;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.CoreDns;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Runs CoreDNS. */
final class DnsStage implements Stage {

    @Override
    public String name() {
        return "dns";
    }

    @Override
    public String summary() {
        return "Runs CoreDNS";
    }

    @Override
    public Set<Role> roles() {
        return Set.of();
    }

    @Override
    public List<Need> needs() {
        return List.of(Need.any("control-plane"), Need.any("network"), Need.ended("network"));
    }

    @Override
    public Work describe(Site site, Machine host) {
        if (site.cluster().nodes().stream().noneMatch(Node::runsPods)) {
            return Work.skip("no host is a node");
        }
        Work applied = Work.NONE.want(new Applied("CoreDNS", CoreDns.objects(site, host)));
        // With no pod network yet, its pods wait for the user's.
        return !site.podNetwork().makesNodesReady() ? applied : applied.expect(PodHealth.dns());
    }
}
