package provision.engine;

import java.util.Optional;
import provision.diagnostic.Secret;

/** Where the operator's admin kubeconfig is kept. */
public interface KubeconfigStore {
    Optional<Secret> readKubeconfig();

    void writeKubeconfig(Secret kubeconfig);
}
