package provision.backup;

import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import provision.cluster.Role;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** A stage of a restore's own. */
record Phase(String name, String summary, Set<Role> roles, List<Need> needs, BiFunction<Site, Machine, Work> work)
        implements Stage {
    @Override
    public Work describe(Site site, Machine host) {
        return work.apply(site, host);
    }
}
