package provision.cli;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.engine.Task;
import provision.journal.StateFolder;
import provision.plan.Stage;

/**
 * What the command line names, read and checked.
 *
 * @param findings what reading the inventory found
 * @param hosts the cluster's hosts within {@code --limit}
 */
record Project(Cluster cluster, List<Finding> findings, List<Stage> stages, Set<String> hosts, StateFolder state) {
    /** Every task of the playbook, whatever the limit. */
    List<Task> tasks() {
        return stages.stream().flatMap(stage -> tasks(stage).stream()).toList();
    }

    List<Task> tasks(Stage stage) {
        if (stage.roles().isEmpty()) {
            return List.of(new Task(stage.name(), null));
        }
        return cluster.nodes().stream()
                .filter(stage::runsOn)
                .map(node -> new Task(stage.name(), node.name()))
                .toList();
    }

    boolean withinLimit(Task task) {
        return task.host() == null || hosts.contains(task.host());
    }

    /** No worker is connected to, whatever the limit. */
    Project onControlPlane() {
        return on(cluster.with(Role.CONTROL_PLANE).stream()
                .map(Node::name)
                .collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    Project on(Set<String> otherHosts) {
        return new Project(cluster, findings, stages, otherHosts, state);
    }
}
