package provision.upgrade;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** A stage of an upgrade. */
record Phase(
        String name,
        String summary,
        Set<Role> roles,
        Predicate<Node> hosts,
        List<Need> needs,
        BiFunction<Site, Machine, Work> work,
        BiFunction<Site, Machine, Optional<Rollout>> turns)
        implements Stage {
    static Phase of(String name, String summary, Set<Role> roles, BiFunction<Site, Machine, Work> work) {
        return new Phase(
                name,
                summary,
                roles,
                node -> roles.stream().anyMatch(node::is),
                List.of(),
                work,
                (site, host) -> Optional.empty());
    }

    /** A stage of {@code up}. Of what it waits for there, it keeps only the order among its own hosts. */
    static Phase of(Stage stage) {
        return new Phase(
                stage.name(),
                stage.summary(),
                stage.roles(),
                stage::runsOn,
                stage.needs().stream()
                        .filter(need -> need.stage().equals(stage.name()))
                        .toList(),
                stage::describe,
                stage::rollout);
    }

    Phase doing(BiFunction<Site, Machine, Work> other) {
        return new Phase(name, summary, roles, hosts, needs, other, turns);
    }

    Phase rolling(BiFunction<Site, Machine, Optional<Rollout>> other) {
        return new Phase(name, summary, roles, hosts, needs, work, other);
    }

    Phase needing(List<Need> others) {
        return new Phase(name, summary, roles, hosts, others, work, turns);
    }

    @Override
    public boolean runsOn(Node node) {
        return hosts.test(node);
    }

    @Override
    public Work describe(Site site, Machine host) {
        return work.apply(site, host);
    }

    @Override
    public Optional<Rollout> rollout(Site site, Machine host) {
        return turns.apply(site, host);
    }
}
