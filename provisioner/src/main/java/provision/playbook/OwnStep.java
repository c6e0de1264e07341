package provision.playbook;

import java.util.List;
import provision.diagnostic.Origin;
import provision.inventory.Inventory;
import provision.plan.Resource;

/** One step of a user's stage, as it is written. */
interface OwnStep {
    /**
     * What it means for one host.
     *
     * @param earlier the resources of the steps above it in the stage
     * @throws Failure if the host's variables do not suffice
     */
    List<Resource> on(Inventory.Host host, List<Resource> earlier);

    Origin origin();
}
