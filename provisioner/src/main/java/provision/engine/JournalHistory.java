package provision.engine;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The last result of each task, folded over the runs that applied changes. Dry runs and preflights do not count. */
public final class JournalHistory {
    private static final String RESET = "reset";

    private final Map<Task, Result> results = new LinkedHashMap<>();
    private boolean applied;
    private boolean refused;

    private JournalHistory() {}

    /** The runs' folders come oldest first. */
    static JournalHistory read(Collection<Path> runs) throws IOException {
        JournalHistory history = new JournalHistory();
        for (Path run : runs) {
            Path file = run.resolve(Journal.FILE);
            if (Files.isRegularFile(file)) {
                // Decoded leniently: a crash can leave any bytes at the end.
                history.fold(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                        .lines()
                        .map(JsonLine::parse)
                        .iterator());
            }
        }
        return history;
    }

    /** Whether no {@code up} or {@code retry} is on record. */
    public boolean isEmpty() {
        return !applied;
    }

    /** Whether the last {@code up} or {@code retry} stopped in preflight. */
    public boolean lastWasRefused() {
        return refused;
    }

    /** Empty if the task never ran. */
    public Optional<Result> result(Task task) {
        return Optional.ofNullable(results.get(task));
    }

    public List<Task> failed() {
        return results.keySet().stream()
                .filter(task -> results.get(task) == Result.FAILED)
                .toList();
    }

    private void fold(Iterator<Map<String, String>> lines) {
        String mode = lines.hasNext() ? lines.next().get("mode") : null;
        if (RESET.equals(mode)) {
            lines.forEachRemaining(this::forget);
        }
        if (!Journal.label(Request.Mode.APPLY).equals(mode)) {
            return;
        }
        applied = true;
        refused = false;
        Set<Task> unfinished = new LinkedHashSet<>();
        while (lines.hasNext()) {
            Map<String, String> line = lines.next();
            String event = line.getOrDefault("event", "");
            String stage = line.get("stage");
            if (event.equals("end")) {
                refused = String.valueOf(Outcome.REFUSED.exitCode()).equals(line.get("exit"));
            } else if (stage != null && !stage.equals("preflight")) {
                Task task = new Task(stage, line.get("host"));
                if (event.equals("started")) {
                    unfinished.add(task);
                } else if (event.equals("stage")) {
                    unfinished.remove(task);
                    Stream.of(Result.values())
                            .filter(result -> result.label().equals(line.get("result")))
                            .forEach(result -> results.merge(task, result, JournalHistory::later));
                }
            }
        }
        unfinished.forEach(task -> results.put(task, Result.FAILED));
    }

    /** What was done on a host no longer holds once its reset has begun. With the last host goes the cluster. */
    private void forget(Map<String, String> line) {
        String host = line.get("host");
        if (host == null || !RESET.equals(line.get("stage")) || !"started".equals(line.get("event"))) {
            return;
        }
        results.keySet().removeIf(task -> host.equals(task.host()));
        if (results.keySet().stream().allMatch(task -> task.host() == null)) {
            results.clear();
            applied = false;
            refused = false;
        }
    }

    private static Result later(Result before, Result now) {
        boolean didNotRun = now == Result.BLOCKED || now == Result.SKIPPED;
        return before == Result.FAILED && didNotRun ? before : now;
    }
}
