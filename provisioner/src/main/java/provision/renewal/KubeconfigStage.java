package provision.renewal;

import java.util.List;
import java.util.Set;
import provision.cluster.Role;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;
import provision.stages.AdminAccess;

/** Gives the admin kubeconfig in the state folder a new certificate. */
final class KubeconfigStage implements Stage {
    @Override
    public String name() {
        return "kubeconfig";
    }

    @Override
    public String summary() {
        return "Renews the admin kubeconfig";
    }

    @Override
    public Set<Role> roles() {
        return Set.of();
    }

    @Override
    public List<Need> needs() {
        return List.of(Need.ended(RestartStage.CONTROL_PLANE.name()));
    }

    @Override
    public Work describe(Site site, Machine host) {
        // Saving is no change to a host, so it is announced here.
        return AdminAccess.renew(site).act("renew the admin kubeconfig", hands -> {});
    }
}
