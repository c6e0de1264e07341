package provision.renewal;

import provision.cluster.Role;
import provision.components.Identities;
import provision.components.etcd.EtcdAccount;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.stages.Certificate;

/** Writes a host's new certificates. A sound key is kept, so a running daemon never reads a pair that does not match. */
final class IssueStage {
    static final Stage STAGE =
            StageSpec.of("certs", "Issues each daemon a new certificate", Role.ALL, IssueStage::work);

    private IssueStage() {}

    private static Work work(Site site, Machine host) {
        if (!Renewable.inService(host)) {
            return Work.skip("`up` has not set the host up");
        }
        Work work = Work.NONE.want(Identities.of(site, host).stream()
                .map(issued -> new Certificate(issued, site.clock(), true))
                .toList());
        return host.is(Role.ETCD) ? work.want(EtcdAccount.KEY_COPIES) : work;
    }
}
