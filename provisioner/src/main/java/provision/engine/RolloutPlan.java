package provision.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;

/** What a run restarts and drains, in order. A dry run goes the same way as a real one, and ends by showing this. */
final class RolloutPlan {
    /** By step and host. A step is a task, or a batch of nodes. */
    private final Map<Object, Map<String, Set<String>>> steps = new LinkedHashMap<>();

    synchronized void add(Object step, String host, String what) {
        steps.computeIfAbsent(step, key -> new TreeMap<>())
                .computeIfAbsent(host, key -> new LinkedHashSet<>())
                .add(what);
    }

    /** For a turn in which nothing has been noted. */
    synchronized void addIfIdle(Object step, String host, String what) {
        if (!steps.getOrDefault(step, Map.of()).containsKey(host)) {
            add(step, host, what);
        }
    }

    synchronized Optional<Finding> finding() {
        List<String> lines = new ArrayList<>();
        steps.values().forEach(hosts -> {
            Map<Set<String>, List<String>> alike = new LinkedHashMap<>();
            hosts.forEach((host, what) ->
                    alike.computeIfAbsent(what, key -> new ArrayList<>()).add(host));
            lines.add((lines.size() + 1) + ". "
                    + alike.entrySet().stream()
                            .map(group ->
                                    String.join(", ", group.getValue()) + ": " + String.join(", ", group.getKey()))
                            .collect(Collectors.joining("; ")));
        });
        return lines.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        Finding.info("rollout-plan", "the run would go in this order, and halt at the first failure")
                                .seen(String.join("\n", lines)));
    }
}
