package provision.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.cluster.Role;

/** A stage as data. Operations make theirs from scratch, or from a stage of the playbook. */
public record StageSpec(
        String name,
        String summary,
        Set<Role> roles,
        Predicate<Node> hosts,
        List<Need> needs,
        BiFunction<Site, Machine, Work> work,
        BiFunction<Site, Machine, Optional<Rollout>> rollouts,
        BiFunction<Site, Machine, Optional<NodeRollout>> nodeRollouts)
        implements Stage {

    public static StageSpec of(String name, String summary, Set<Role> roles, BiFunction<Site, Machine, Work> work) {
        return new StageSpec(
                name,
                summary,
                roles,
                node -> roles.stream().anyMatch(node::is),
                List.of(),
                work,
                (site, host) -> Optional.empty(),
                (site, host) -> Optional.empty());
    }

    /** The same work on the same hosts, with neither needs nor a rollout. */
    public static StageSpec like(Stage stage) {
        return of(stage.name(), stage.summary(), stage.roles(), stage::describe).on(stage::runsOn);
    }

    public StageSpec on(Predicate<Node> others) {
        return new StageSpec(name, summary, roles, others, needs, work, rollouts, nodeRollouts);
    }

    public StageSpec needing(Need... more) {
        return needing(List.of(more));
    }

    public StageSpec needing(List<Need> more) {
        return new StageSpec(
                name,
                summary,
                roles,
                hosts,
                Stream.concat(needs.stream(), more.stream()).toList(),
                work,
                rollouts,
                nodeRollouts);
    }

    public StageSpec doing(BiFunction<Site, Machine, Work> other) {
        return new StageSpec(name, summary, roles, hosts, needs, other, rollouts, nodeRollouts);
    }

    public StageSpec rolling(BiFunction<Site, Machine, Optional<Rollout>> other) {
        return new StageSpec(name, summary, roles, hosts, needs, work, other, nodeRollouts);
    }

    public StageSpec rollingNodes(BiFunction<Site, Machine, Optional<NodeRollout>> other) {
        return new StageSpec(name, summary, roles, hosts, needs, work, rollouts, other);
    }

    public StageSpec rollingLike(Stage stage) {
        return rolling(stage::rollout).rollingNodes(stage::nodeRollout);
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
        return rollouts.apply(site, host);
    }

    @Override
    public Optional<NodeRollout> nodeRollout(Site site, Machine host) {
        return nodeRollouts.apply(site, host);
    }
}
