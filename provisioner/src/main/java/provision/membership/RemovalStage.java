package provision.membership;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/**
 * One stage of {@code remove-node}.
 *
 * @param host the one host that it runs on; empty for a stage of the whole cluster
 * @param after the stages before it, of which one may have no host to run on
 */
record RemovalStage(
        String name, String summary, Optional<String> host, List<String> after, BiFunction<Site, Machine, Work> work)
        implements Stage {

    @Override
    public Set<Role> roles() {
        return host.isPresent() ? Role.ALL : Set.of();
    }

    @Override
    public boolean runsOn(Node node) {
        return host.filter(node.name()::equals).isPresent();
    }

    @Override
    public List<Need> needs() {
        return after.stream().map(stage -> Need.listed(stage, Set.of())).toList();
    }

    @Override
    public Work describe(Site site, Machine machine) {
        return work.apply(site, machine);
    }
}
