package provision.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Function;
import provision.plan.Need;

/** Starts each task as soon as what it waits for has passed. A failure blocks its dependants, and nothing else. */
final class Scheduler {
    private final Graph graph;
    private final Map<Task, List<Task>> turns;
    private final Reporter reporter;
    private final Map<Task, Result> results = new LinkedHashMap<>();

    /** @param turns for a task that is part of a rolling change, the tasks of its own stage that go before it */
    Scheduler(Graph graph, Map<Task, List<Task>> turns, Reporter reporter) {
        this.graph = graph;
        this.turns = turns;
        this.reporter = reporter;
    }

    Map<Task, Result> run(ExecutorService pool, Function<Task, Result> runner) throws InterruptedException {
        CompletionService<Map.Entry<Task, Result>> ended = new ExecutorCompletionService<>(pool);
        Set<Task> waiting = new LinkedHashSet<>(graph.selected());
        Map<Task, Future<?>> running = new HashMap<>();
        while (!waiting.isEmpty() || !running.isEmpty()) {
            int before = waiting.size();
            for (Task task : List.copyOf(waiting)) {
                List<Wait> waits = waits(task);
                Optional<Task> blocker =
                        waits.stream().flatMap(wait -> blocker(wait).stream()).findFirst();
                if (blocker.isPresent()) {
                    waiting.remove(task);
                    block(task, blocker.get());
                } else if (waits.stream().allMatch(this::met)) {
                    waiting.remove(task);
                    running.put(task, ended.submit(() -> Map.entry(task, runner.apply(task))));
                }
            }
            if (!running.isEmpty()) {
                Map.Entry<Task, Result> done = Parallel.await(ended.take());
                running.remove(done.getKey());
                results.put(done.getKey(), done.getValue());
            } else if (waiting.size() == before) {
                throw new IllegalStateException("stages wait for each other: " + waiting);
            }
        }
        return results;
    }

    /** What one need comes to in this run. Providers outside the run were asked before it began. */
    private record Wait(Need.Scope scope, List<Task> tasks) {}

    private List<Wait> waits(Task task) {
        List<Wait> waits = new ArrayList<>();
        for (Need need : graph.stage(task).needs()) {
            List<Task> providers = graph.providers(task, need);
            List<Task> inRun =
                    providers.stream().filter(graph.selected()::contains).toList();
            waits.add(new Wait(need.scope(), inRun));
        }
        waits.add(new Wait(Need.Scope.ALL, turns.getOrDefault(task, List.of())));
        return waits;
    }

    private boolean met(Wait wait) {
        return switch (wait.scope()) {
            case SAME_HOST, ALL, LISTED -> wait.tasks().stream().allMatch(this::passed);
            case ANY -> wait.tasks().isEmpty() || wait.tasks().stream().anyMatch(this::passed);
            case ENDED -> wait.tasks().stream().allMatch(results::containsKey);
        };
    }

    private Optional<Task> blocker(Wait wait) {
        boolean blocks =
                switch (wait.scope()) {
                    case SAME_HOST, ALL, LISTED -> true;
                    case ANY -> wait.tasks().stream().allMatch(this::stopped);
                    case ENDED -> false;
                };
        return blocks ? wait.tasks().stream().filter(this::stopped).findFirst() : Optional.empty();
    }

    private boolean passed(Task task) {
        return results.containsKey(task) && !stopped(task);
    }

    private boolean stopped(Task task) {
        return results.get(task) == Result.FAILED || results.get(task) == Result.BLOCKED;
    }

    private void block(Task task, Task blocker) {
        results.put(task, Result.BLOCKED);
        String reason = blocker.stage()
                + (results.get(blocker) == Result.FAILED ? " failed" : " was blocked")
                + (blocker.host() == null ? "" : " on " + blocker.host());
        reporter.emit(new Event.Finished(task.stage(), task.host(), Result.BLOCKED, Duration.ZERO, reason));
    }
}
