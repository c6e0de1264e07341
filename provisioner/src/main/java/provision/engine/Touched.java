package provision.engine;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import provision.plan.Expectation;
import provision.plan.Service;

/** What a run's rolling changes have restarted with new files, on hosts that were healthy until then. */
final class Touched {
    /** @param gate what had to hold of the other hosts before it, and so before it is undone */
    record Restart(Service service, Optional<Expectation> gate) {}

    private final Map<Task, List<Restart>> restarted = new LinkedHashMap<>();

    synchronized void add(Task task, List<Restart> restarts) {
        restarted.merge(
                task,
                restarts,
                (earlier, later) ->
                        Stream.concat(earlier.stream(), later.stream()).toList());
    }

    /** In the order of their restarts. They are handed out once, so that nothing is taken back twice. */
    synchronized List<Restart> take(Task task) {
        List<Restart> restarts = restarted.getOrDefault(task, List.of());
        restarted.remove(task);
        return restarts;
    }

    synchronized Set<Task> tasks() {
        return Set.copyOf(restarted.keySet());
    }
}
