package provision.renewal;

import java.util.List;
import java.util.Set;
import provision.checks.HostClocks;
import provision.checks.UnfinishedRestore;
import provision.plan.Check;
import provision.plan.Need;
import provision.plan.Procedure;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.stages.AdminAccess;

/**
 * Reissues every certificate, and restarts the daemons as they are defined on the hosts: nothing else of the inventory
 * is applied. All hosts have their new certificates before any daemon is asked anything, so a cluster whose old ones
 * have expired can come back.
 */
public final class Renewal implements Procedure {
    @Override
    public String name() {
        return "certs";
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        // Saving is no change to a host, so an empty action announces it.
        Stage kubeconfig = StageSpec.of(
                        "kubeconfig",
                        "Renews the admin kubeconfig",
                        Set.of(),
                        (site, host) -> AdminAccess.renew(site).act("renew the admin kubeconfig", context -> {}))
                .needing(Need.ended(RestartStage.CONTROL_PLANE.name()));
        return List.of(IssueStage.STAGE, RestartStage.ETCD, RestartStage.CONTROL_PLANE, kubeconfig, RestartStage.NODE);
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(new Renewable(), new HostClocks(), new UnfinishedRestore());
    }

    @Override
    public Binaries binaries() {
        return Binaries.NONE;
    }
}
