package provision.stages;

import java.util.Set;
import provision.addons.Applied;
import provision.addons.CoreDns;
import provision.checks.PodHealth;
import provision.cluster.Node;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Runs CoreDNS. */
final class DnsStage {
    static final Stage STAGE = StageSpec.of("dns", "Runs CoreDNS", Set.of(), DnsStage::work)
            .needing(Need.any("control-plane"), Need.any("network"), Need.ended("network"));

    private DnsStage() {}

    private static Work work(Site site, Machine host) {
        if (site.cluster().nodes().stream().noneMatch(Node::runsPods)) {
            return Work.skip("no host is a node");
        }
        Work applied = Work.NONE.want(Applied.ours("CoreDNS", CoreDns.objects(site, host)));
        // With no pod network yet, its pods wait for the user's.
        return !site.podNetwork().makesNodesReady() ? applied : applied.expect(PodHealth.dns());
    }
}
