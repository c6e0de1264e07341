package provision.engine;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.plan.Need;
import provision.plan.Stage;

/** The tasks of a playbook on a cluster, and which of them each one waits for. */
final class Graph {
    private final Map<String, Stage> stages = new LinkedHashMap<>();
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Map<String, List<Task>> byStage = new LinkedHashMap<>();
    private final Set<Task> selected = new LinkedHashSet<>();

    /** @param hosts those whose tasks are run, in a cluster with what its hosts turned out to be */
    Graph(Request request, Cluster cluster, Set<String> hosts) {
        cluster.nodes().forEach(node -> nodes.put(node.name(), node));
        for (Stage stage : request.stages()) {
            stages.put(stage.name(), stage);
            List<Task> tasks = stage.roles().isEmpty()
                    ? List.of(new Task(stage.name(), null))
                    : nodes.values().stream()
                            .filter(stage::runsOn)
                            .map(node -> new Task(stage.name(), node.name()))
                            .toList();
            byStage.put(stage.name(), tasks);
            tasks.stream()
                    .filter(task -> task.host() == null || hosts.contains(task.host()))
                    .filter(request.selected())
                    .forEach(selected::add);
        }
    }

    /** The tasks of this run, in the playbook's order. */
    Set<Task> selected() {
        return selected;
    }

    Stage stage(Task task) {
        return Objects.requireNonNull(stages.get(task.stage()));
    }

    List<String> stageNames() {
        return List.copyOf(stages.keySet());
    }

    /** The tasks that a need refers to, whether or not they are in this run. */
    List<Task> providers(Task task, Need need) {
        if (need.scope() == Need.Scope.LISTED) {
            return byStage.getOrDefault(need.stage(), List.of()).stream()
                    .filter(other -> task.host() == null
                            || other.host() == null
                            || task.host().equals(other.host())
                            || has(other, need.roles()))
                    .toList();
        }
        List<Task> all = byStage.getOrDefault(need.stage(), List.of()).stream()
                .filter(other -> need.roles().isEmpty() || has(other, need.roles()))
                .filter(other -> need.scope() != Need.Scope.ANY || !idle(other))
                .toList();
        if (need.scope() == Need.Scope.ENDED && all.contains(task)) {
            return List.of();
        }
        Task own = new Task(need.stage(), task.host());
        boolean ownIsEnough =
                need.scope() == Need.Scope.SAME_HOST || (need.scope() == Need.Scope.ANY && all.contains(own));
        return ownIsEnough
                ? all.stream()
                        .filter(other -> other.equals(own) && !other.equals(task))
                        .toList()
                : all;
    }

    /** A stage of the nodes passes on a spared host without providing anything. */
    private boolean idle(Task task) {
        Node node = nodes.get(task.host());
        return node != null && node.spared() && stage(task).roles().equals(Role.NODES);
    }

    private boolean has(Task task, Set<Role> roles) {
        Node node = nodes.get(task.host());
        return node != null && !Collections.disjoint(node.roles(), roles);
    }
}
