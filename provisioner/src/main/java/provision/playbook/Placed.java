package provision.playbook;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.addons.ManifestsStage;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.NodeRollout;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** A stage at its place in a playbook: with the checks around it, and waiting for what is listed above it. */
record Placed(Stage stage, Guards guards, List<Need> above) implements Stage {
    /** Built-in stages know what they need of each other, so between two of them the order adds nothing. */
    static Stage after(List<Stage> earlier, Stage stage, Guards guards) {
        // Members that start together must all be free to start.
        Set<Role> together = stage.needs().stream()
                .filter(need -> need.scope() == Need.Scope.ALL)
                .flatMap(need -> need.roles().stream())
                .collect(Collectors.toSet());
        List<Need> above = earlier.stream()
                .filter(other -> isUsers(stage) || isUsers(other))
                .map(other -> Need.listed(other.name(), together))
                .toList();
        return isUsers(stage) || !above.isEmpty() || !guards.equals(Guards.NONE)
                ? new Placed(stage, guards, above)
                : stage;
    }

    private static boolean isUsers(Stage stage) {
        return stage instanceof Placed placed
                ? isUsers(placed.stage)
                : stage instanceof OwnStage || stage instanceof ManifestsStage;
    }

    Placed holding(Stage other) {
        return new Placed(other, guards, above);
    }

    @Override
    public List<Need> needs() {
        return Stream.concat(stage.needs().stream(), above.stream()).toList();
    }

    @Override
    public Work describe(Site site, Machine host) {
        return around(site, host, stage.describe(site, host));
    }

    @Override
    public Work before(Site site, Machine host) {
        return guards.before(site, host);
    }

    @Override
    public Work around(Site site, Machine host, Work work) {
        return before(site, host).and(work).and(guards.after(site, host));
    }

    @Override
    public List<Installable> parts() {
        return stage.parts();
    }

    @Override
    public String name() {
        return stage.name();
    }

    @Override
    public String summary() {
        return stage.summary();
    }

    @Override
    public Set<Role> roles() {
        return stage.roles();
    }

    @Override
    public List<String> groups() {
        return stage.groups();
    }

    @Override
    public boolean runsOn(Node node) {
        return stage.runsOn(node);
    }

    @Override
    public Optional<Rollout> rollout(Site site, Machine host) {
        return stage.rollout(site, host);
    }

    @Override
    public Optional<NodeRollout> nodeRollout(Site site, Machine host) {
        return stage.nodeRollout(site, host);
    }
}
