package provision.stages;

import java.util.List;
import java.util.Set;
import provision.plan.Stage;
import provision.plan.StageSpec;

/** {@code provision kubeconfig}. */
public final class FetchCredentials extends KeyErrand {
    @Override
    public String name() {
        return "kubeconfig";
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        return List.of(StageSpec.of(
                name(),
                "Writes the admin kubeconfig, with a context that works",
                Set.of(),
                (site, host) -> AdminAccess.fetch(site)));
    }
}
