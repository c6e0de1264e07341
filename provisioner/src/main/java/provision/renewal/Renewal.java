package provision.renewal;

import java.util.List;
import provision.checks.HostClocks;
import provision.checks.UnfinishedRestore;
import provision.plan.Check;
import provision.plan.Procedure;
import provision.plan.Stage;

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
        return List.of(
                new IssueStage(),
                RestartStage.ETCD,
                RestartStage.CONTROL_PLANE,
                new KubeconfigStage(),
                RestartStage.NODE);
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
