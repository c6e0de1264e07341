package provision.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import provision.engine.Result;
import provision.engine.Task;
import provision.journal.JournalHistory;

/** What is left to do, by the journal: the tasks that failed, were blocked or never ran. */
final class Remainder {
    private final Map<String, List<Task>> byState = new LinkedHashMap<>();

    Remainder(List<Task> tasks, JournalHistory history) {
        for (Task task : tasks) {
            Result last = history.result(task).orElse(null);
            if (last == null || last == Result.FAILED || last == Result.BLOCKED) {
                byState.computeIfAbsent(last == null ? "never run" : last.label(), key -> new ArrayList<>())
                        .add(task);
            }
        }
    }

    boolean isEmpty() {
        return byState.isEmpty();
    }

    boolean anyMatch(Predicate<Task> test) {
        return byState.values().stream().flatMap(List::stream).anyMatch(test);
    }

    String text() {
        StringBuilder text = new StringBuilder("Still to do:");
        byState.forEach((state, tasks) ->
                describe(tasks).forEach(stage -> text.append(String.format("\n  %-10s %s", state, stage))));
        return text.toString();
    }

    /** One entry per stage, such as "etcd on node1, node2". */
    static List<String> describe(List<Task> tasks) {
        Map<String, List<String>> hosts = new LinkedHashMap<>();
        for (Task task : tasks) {
            List<String> its = hosts.computeIfAbsent(task.stage(), key -> new ArrayList<>());
            if (task.host() != null) {
                its.add(task.host());
            }
        }
        return hosts.entrySet().stream()
                .map(entry -> entry.getKey()
                        + (entry.getValue().isEmpty() ? "" : " on " + String.join(", ", entry.getValue())))
                .toList();
    }
}
