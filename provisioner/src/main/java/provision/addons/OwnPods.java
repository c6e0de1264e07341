package provision.addons;

import java.util.List;
import provision.plan.Installable;

/** Pods that the cluster itself needs. Every node gets their image, so that none has to reach a registry. */
public record OwnPods(String name) implements Installable {

    @Override
    public List<String> images() {
        return List.of(name);
    }
}
