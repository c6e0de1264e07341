package provision.plan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import provision.cluster.Node;
import provision.cluster.Role;

/** A named part of {@code up}. It describes what it wants; the engine acts. */
public interface Stage {
    String name();

    /** One line for {@code provision stages}. */
    String summary();

    /** The roles whose hosts it runs on; empty for a stage that runs once for the whole cluster. */
    Set<Role> roles();

    /** The inventory groups that it runs on. */
    default List<String> groups() {
        return roles().stream().sorted().map(Role::group).toList();
    }

    default boolean runsOn(Node node) {
        return roles().stream().anyMatch(node::is);
    }

    /** What it waits for. */
    List<Need> needs();

    /** What it wants of a host. A stage of the whole cluster is given a control-plane host. */
    Work describe(Site site, Machine host);

    /** The checks that a playbook puts before it. {@link #describe} begins with them. */
    default Work before(Site site, Machine host) {
        return Work.NONE;
    }

    /** Other work in place of its own, between the playbook's checks. */
    default Work around(Site site, Machine host, Work work) {
        return work;
    }

    /** How to change a host without taking the cluster down, if that takes care. */
    default Optional<Rollout> rollout(Site site, Machine host) {
        return Optional.empty();
    }

    /** Present where its changes to a node take a turn in a rollout. */
    default Optional<NodeRollout> nodeRollout(Site site, Machine host) {
        return Optional.empty();
    }

    /** What it adds to the cluster's {@link Blueprint}. */
    default List<Installable> parts() {
        return List.of();
    }

    /** The other stages that must come before it. */
    default Set<String> prerequisites() {
        return needs().stream()
                .map(Need::stage)
                .filter(stage -> !stage.equals(name()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
