package provision.engine;

import java.util.Optional;
import provision.diagnostic.Secret;

/** Where the operator's admin kubeconfig is kept, with the id of the cluster that it is for. */
public interface KubeconfigStore {
    Optional<Secret> readKubeconfig();

    void writeKubeconfig(Secret kubeconfig);

    Optional<String> clusterId();

    void rememberCluster(String id);
}
