package provision.journal;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.Result;
import provision.engine.Task;

/** The last result of each task, folded over the runs that applied changes. Dry runs and preflights do not count. */
public final class JournalHistory {
    /** What the runs that were pruned come to, written as the journal of one run. */
    static final String SUMMARY = "pruned.jsonl";

    private static final String RESET = "reset";
    private static final String PREFLIGHT = "preflight";

    private final Map<Task, Result> results = new LinkedHashMap<>();
    private final Set<String> refusedOn = new LinkedHashSet<>();
    private int through;
    private boolean applied;
    private boolean refused;

    private JournalHistory() {}

    /** @param runs numbered folders within the folder, which may all be older than its summary */
    static JournalHistory read(Path folder, NavigableMap<Integer, Path> runs) throws IOException {
        JournalHistory history = new JournalHistory();
        history.fold(JsonLine.readIfAny(folder.resolve(SUMMARY)));
        history.through = summarised(folder);
        for (Map.Entry<Integer, Path> run :
                new TreeMap<>(runs).tailMap(history.through, false).entrySet()) {
            history.fold(JsonLine.readIfAny(run.getValue().resolve(Journal.FILE)));
            history.through = run.getKey();
        }
        return history;
    }

    /** The number of the last run that the folder's summary covers, or 0. */
    static int summarised(Path folder) throws IOException {
        return JsonLine.header(folder.resolve(SUMMARY)).path("through").intValue();
    }

    String summary() {
        List<JsonLine> lines = new ArrayList<>();
        lines.add(new JsonLine("run")
                .with("mode", applied ? Journal.label(Request.Mode.APPLY) : "")
                .with("through", through));
        results.forEach((task, result) ->
                lines.add(JsonLine.task("stage", task.stage(), task.host()).with("result", result.label())));
        refusedOn.forEach(
                host -> lines.add(JsonLine.task("stage", PREFLIGHT, host).with("result", Result.FAILED.label())));
        lines.add(new JsonLine("end").with("exit", (refused ? Outcome.REFUSED : Outcome.DONE).exitCode()));
        return lines.stream().map(line -> line.text() + "\n").collect(Collectors.joining());
    }

    /** Whether no {@code up} or {@code retry} is on record. */
    public boolean isEmpty() {
        return !applied;
    }

    /** Whether the last {@code up} or {@code retry} stopped in preflight: refused, held by another run, or cut short. */
    public boolean lastWasRefused() {
        return refused;
    }

    /** The hosts on which that preflight failed. */
    public Set<String> refusedOn() {
        return Set.copyOf(refusedOn);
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

    private void fold(List<JsonNode> lines) {
        String mode = lines.isEmpty() ? "" : lines.get(0).path("mode").asText();
        if (RESET.equals(mode)) {
            lines.forEach(this::forget);
        }
        if (!Journal.label(Request.Mode.APPLY).equals(mode)) {
            return;
        }
        applied = true;
        refused = true;
        refusedOn.clear();
        Set<Task> unfinished = new LinkedHashSet<>();
        for (JsonNode line : lines) {
            String event = line.path("event").asText();
            String stage = line.path("stage").textValue();
            String host = line.path("host").textValue();
            if (event.equals("end")) {
                int exit = line.path("exit").asInt(-1);
                refused = exit == Outcome.REFUSED.exitCode() || (refused && exit != Outcome.DONE.exitCode());
            } else if (PREFLIGHT.equals(stage)) {
                if (host != null && JsonLine.result(line).equals(Optional.of(Result.FAILED))) {
                    refusedOn.add(host);
                }
            } else if (stage != null) {
                Task task = new Task(stage, host);
                refused &= !event.equals("started") && !event.equals("stage");
                if (event.equals("started")) {
                    unfinished.add(task);
                } else if (event.equals("stage")) {
                    unfinished.remove(task);
                    JsonLine.result(line).ifPresent(result -> results.merge(task, result, JournalHistory::later));
                }
            }
        }
        unfinished.forEach(task -> results.put(task, Result.FAILED));
    }

    /** What was done on a host no longer holds once its reset has begun. With the last host goes the cluster. */
    private void forget(JsonNode line) {
        String host = line.path("host").textValue();
        if (host == null
                || !RESET.equals(line.path("stage").textValue())
                || !"started".equals(line.path("event").textValue())) {
            return;
        }
        refusedOn.remove(host);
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
