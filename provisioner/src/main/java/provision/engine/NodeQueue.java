package provision.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Need;
import provision.plan.NodeRollout;

/**
 * Gives nodes their turns in a rollout: a canary, then batches. A task that comes to a change without a turn is put off,
 * and starts over once its node is admitted. That happens only when nothing else can run, so the order is the same in
 * every run, no thread waits, and no node is judged while the control plane is changing.
 */
final class NodeQueue {
    private final Run run;
    private final Graph graph;
    private final Parallel parallel;
    private final Object drainLock = new Object();
    private final Map<String, NodeTurn> turns = new ConcurrentHashMap<>();
    private final Set<NodeTurn> assessed = new HashSet<>();
    private final Set<List<Object>> provenKinds = new HashSet<>();
    private final List<NodeTurn> lastBatch = new ArrayList<>();

    /** Ends a task's attempt without a result. */
    static final class PutOff extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /**
     * What becomes of the tasks that were put off.
     *
     * @param halt the task whose failure halts the rollout, and so blocks them all
     */
    record Admission(List<Task> admitted, Optional<Task> halt) {}

    NodeQueue(Run run, Graph graph, Parallel parallel) {
        this.run = run;
        this.graph = graph;
        this.parallel = parallel;
    }

    private Optional<NodeRollout> rollout(Task task) {
        return task.host() == null ? Optional.empty() : graph.stage(task).nodeRollout(run.site(), run.hostOf(task));
    }

    boolean rolls(Task task) {
        return rollout(task).isPresent();
    }

    /** The turn in which the task works, if it is in one. */
    Optional<NodeTurn> openTurn(Task task) {
        return Optional.ofNullable(task.host())
                .map(turns::get)
                .filter(turn -> turn.phase() == NodeTurn.Phase.OPEN && rolls(task));
    }

    /** Comes first in each task. */
    void resume(Task task, NodeTurn.Performer performer) throws InterruptedException {
        Optional<NodeTurn> turn = Optional.ofNullable(task.host()).map(turns::get);
        if (turn.map(known -> known.phase() == NodeTurn.Phase.ADMITTED)
                .orElseGet(() -> rollout(task).filter(NodeRollout::unfinished).isPresent())) {
            enter(task, "finish its turn", performer);
        }
    }

    /** Comes before each change that could hurt. */
    void enter(Task task, String change, NodeTurn.Performer performer) throws InterruptedException {
        NodeRollout rollout = rollout(task).orElse(null);
        if (rollout == null) {
            return;
        }
        NodeTurn turn = turns.compute(
                run.hostOf(task).name(),
                (host, earlier) -> earlier == null || earlier.phase() == NodeTurn.Phase.PASSED
                        ? new NodeTurn(run, task, rollout, change, drainLock)
                        : earlier);
        if (turn.phase() == NodeTurn.Phase.QUEUED) {
            throw new PutOff();
        }
        if (turn.phase() == NodeTurn.Phase.ADMITTED) {
            turn.open(task, performer);
        }
    }

    /** Comes last in each task that has not failed. */
    void leave(Task task, NodeTurn.Performer performer) throws InterruptedException {
        Optional<NodeTurn> turn = openTurn(task);
        if (turn.isPresent()
                && next(task)
                        .filter(next -> !waitsForOthers(next, task, new HashSet<>()))
                        .isEmpty()) {
            turn.get().close(task, work -> {
                died(turn.get()).ifPresent(charge -> {
                    throw new Failure(run.watcher().explain(charge.diagnosis(), List.of()));
                });
                performer.perform(work);
            });
        }
    }

    /** For a task that has failed, or whose service has died since. */
    void takeBack(Task task, NodeTurn.Performer performer) throws InterruptedException {
        NodeTurn turn = rolls(task) ? turns.get(run.hostOf(task).name()) : null;
        if (turn != null && (turn.phase() == NodeTurn.Phase.OPEN || turn.phase() == NodeTurn.Phase.PASSED)) {
            turn.takeBack(task, this::rolls, performer);
        }
    }

    /** When nothing runs, a turn is still open only if a stage within it was blocked. Its half of a change goes back. */
    void takeBackStranded() throws InterruptedException {
        for (NodeTurn turn : turns.values()) {
            if (turn.phase() == NodeTurn.Phase.OPEN) {
                takeBack(turn.first());
            }
        }
    }

    void takeBack(Task task) throws InterruptedException {
        takeBack(task, new TaskRun(run, task, graph.stage(task), false, this)::perform);
    }

    /**
     * To be called when nothing else can run.
     *
     * @param stopped whether a task has failed or was blocked
     */
    Admission admit(Set<Task> putOff, Predicate<Task> stopped) throws InterruptedException {
        takeBackStranded();
        List<NodeTurn> queue = putOff.stream()
                .map(task -> Objects.requireNonNull(turns.get(task.host())))
                .sorted(order())
                .toList();
        Optional<Task> halt = halt(queue, stopped);
        if (halt.isPresent()) {
            run.reporter().found(queue.get(0).first(), List.of(halted(halt.get(), queue)));
            return new Admission(List.of(), halt);
        }
        parallel.map(queue.stream().filter(assessed::add).toList(), turn -> {
            turn.assess();
            return turn;
        });
        List<NodeTurn> exempt = queue.stream()
                .filter(turn -> turn.phase() == NodeTurn.Phase.EXEMPT)
                .toList();
        return new Admission(
                (exempt.isEmpty() ? nextBatch(queue) : exempt)
                        .stream().map(NodeTurn::first).toList(),
                Optional.empty());
    }

    /** A worker stands for more of what a change may hurt than a host of the control plane does. */
    private Comparator<NodeTurn> order() {
        List<String> names =
                run.site().cluster().nodes().stream().map(Node::name).toList();
        return Comparator.comparing((NodeTurn turn) -> !turn.rollout().unfinished())
                .thenComparing(turn -> !turn.host().is(Role.WORKER))
                .thenComparing(turn ->
                        turn.host().is(Role.CONTROL_PLANE) || turn.host().is(Role.ETCD))
                .thenComparing(turn -> names.indexOf(turn.host().name()));
    }

    private Optional<Task> halt(List<NodeTurn> queue, Predicate<Task> stopped) {
        return turns.values().stream()
                .filter(turn -> turn.phase() == NodeTurn.Phase.FAILED)
                .map(NodeTurn::last)
                .findFirst()
                .or(() -> lastBatch.stream()
                        .flatMap(turn -> died(turn).stream())
                        .map(ServiceWatcher.Charge::task)
                        .findFirst())
                // A turn that could not be finished is not begun.
                .or(() -> queue.stream()
                        .flatMap(turn -> next(turn.first()).stream())
                        .filter(stopped)
                        .findFirst());
    }

    private List<NodeTurn> nextBatch(List<NodeTurn> queue) {
        Optional<NodeTurn> canary = queue.stream()
                .filter(turn -> turn.rollout().unfinished() || !provenKinds.contains(kind(turn)))
                .findFirst();
        NodeTurn head = canary.orElse(queue.get(0));
        long nodes = graph.selected().stream()
                .filter(this::rolls)
                .map(Task::host)
                .distinct()
                .count();
        List<NodeTurn> batch = canary.isPresent() || head.rollout().alone()
                ? List.of(head)
                : queue.stream()
                        .filter(turn -> !turn.rollout().alone())
                        .limit(run.site().cluster().serial().of((int) nodes))
                        .toList();
        // A turn that was cut short may have been for another change than the others are to get.
        if (!head.rollout().unfinished()) {
            provenKinds.add(kind(head));
        }
        NodeTurn.Batch together = new NodeTurn.Batch(
                head.first().stage(),
                batch.stream().map(turn -> turn.host().name()).collect(Collectors.toSet()),
                canary.isPresent());
        batch.forEach(turn -> turn.admit(together));
        lastBatch.clear();
        lastBatch.addAll(batch);
        return batch;
    }

    /** Nodes whose first change is in another stage have other changes to make. */
    private static List<Object> kind(NodeTurn turn) {
        return List.of(turn.first().stage(), turn.rollout().kind());
    }

    /** A service of the node's stages that passed its check, and is no longer that process. */
    private Optional<ServiceWatcher.Charge> died(NodeTurn turn) {
        List<ServiceWatcher.Charge> charges = run.watcher().charges().stream()
                .filter(charge -> turn.host().name().equals(charge.task().host()) && rolls(charge.task()))
                .toList();
        Observations seen;
        try {
            seen = run.fleet()
                    .observe(
                            turn.host(),
                            charges.stream()
                                    .map(charge -> ServiceWatcher.state(
                                            charge.diagnosis().subject()))
                                    .toList());
        } catch (Failure lost) {
            return charges.stream().findFirst();
        }
        return charges.stream()
                .filter(charge -> run.watcher()
                        .died(
                                charge.diagnosis().subject(),
                                seen.get(ServiceWatcher.state(charge.diagnosis().subject()))))
                .findFirst();
    }

    /** The host's next task that takes part in the rollout. */
    private Optional<Task> next(Task task) {
        return graph.selected().stream()
                .filter(other -> Objects.equals(other.host(), task.host()))
                .dropWhile(other -> !other.equals(task))
                .skip(1)
                .filter(this::rolls)
                .findFirst();
    }

    /** Whether a task cannot start before other nodes have had their turns, in the stage of {@code since} or later. */
    private boolean waitsForOthers(Task task, Task since, Set<Task> visited) {
        List<String> stages = graph.stageNames();
        return graph.stage(task).needs().stream()
                .filter(need -> need.scope() != Need.Scope.ENDED || task.host() == null)
                .filter(need -> stages.indexOf(need.stage()) >= stages.indexOf(since.stage()))
                .flatMap(need -> graph.providers(task, need).stream())
                .filter(provider -> graph.selected().contains(provider) && visited.add(provider))
                .anyMatch(provider -> (rolls(provider) && !Objects.equals(provider.host(), since.host()))
                        || waitsForOthers(provider, since, visited));
    }

    private static Finding halted(Task cause, List<NodeTurn> queue) {
        return Finding.warning(
                        "rollout-halted", "the rollout has halted, and the nodes that were waiting run as before")
                .seen(cause.stage() + " did not pass on " + cause.host() + "\nstill to come: "
                        + queue.stream().map(turn -> turn.host().name()).collect(Collectors.joining(", ")))
                .fix("fix what failed, or undo the edit; if the fault is that host's alone, leave it out with --limit");
    }
}
