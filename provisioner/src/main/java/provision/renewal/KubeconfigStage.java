package provision.renewal;

import java.util.List;
import java.util.Set;
import provision.cluster.Role;
import provision.diagnostic.Secret;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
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
        return anew(AdminAccess.save(site)).act("renew the admin kubeconfig", hands -> {});
    }

    /** The same work, shown the held kubeconfig without its certificate, which it would keep while that is good. */
    private static Work anew(Work work) {
        return new Work(work.steps().stream().map(KubeconfigStage::anew).toList());
    }

    private static Step anew(Step step) {
        if (step instanceof Step.Then then) {
            return new Step.Then(then.description(), then.probes(), then.next().andThen(KubeconfigStage::anew));
        }
        if (step instanceof Step.SaveKubeconfig save) {
            return new Step.SaveKubeconfig(held -> save.update()
                    .apply(held.map(text -> new Secret(
                            Expiry.CLIENT_CERTIFICATE.matcher(text.reveal()).replaceAll("client-certificate-data: ''")))));
        }
        return step;
    }
}
