package provision.journal;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.SecretText;
import provision.diagnostic.Severity;
import provision.engine.Event;
import provision.engine.Result;
import provision.engine.Task;
import provision.journal.RecordedRun.Activity;
import provision.journal.RecordedRun.Attempt;
import provision.journal.RecordedRun.Kind;

/** Folds one journal into a {@link RecordedRun}. Events and fields that it does not know are passed over. */
final class JournalReader {
    private static final Task CONTROLLER = new Task("preflight", null);
    /** Reports of one wait agree on its start but for rounding and the time that a line takes to be written. */
    private static final long SAME_WAIT_MILLIS = 500;

    private final Set<String> stages = new LinkedHashSet<>();
    private final Map<Task, Long> running = new LinkedHashMap<>();
    private final Map<String, Long> downloading = new LinkedHashMap<>();
    private final Map<Task, Activity> waiting = new HashMap<>();
    private final List<Attempt> attempts = new ArrayList<>();
    private final Set<Activity> activities = new LinkedHashSet<>();
    private final List<Event.Found> findings = new ArrayList<>();
    private final List<Event.Changed> changes = new ArrayList<>();
    private String command = "";
    private String mode = "";
    private @Nullable Integer exit;
    private @Nullable Instant began;
    private long lastStamp;
    private long now;
    private int unreadable;
    private boolean steppedBack;

    private JournalReader() {}

    /** Empty if the folder has no journal, or no line of it can be read. */
    static Optional<RecordedRun> read(int number, Path folder) throws IOException {
        Path file = folder.resolve(Journal.FILE);
        if (!Files.isDirectory(folder) || Files.notExists(file)) {
            return Optional.empty();
        }
        JournalReader reader = new JournalReader();
        JsonLine.read(file, Integer.MAX_VALUE).forEach(reader::take);
        return reader.finish(number, folder);
    }

    private void take(JsonNode line) {
        try {
            advance(Instant.parse(text(line, "time")));
        } catch (DateTimeParseException | ArithmeticException torn) {
            unreadable++;
            return;
        }
        Task task = new Task(text(line, "stage"), line.path("host").textValue());
        switch (text(line, "event")) {
            case "run" -> {
                command = text(line, "command");
                mode = text(line, "mode");
            }
            case "plan" -> line.path("stages").forEach(stage -> stages.add(stage.asText()));
            case "started" -> {
                stages.add(task.stage());
                // Preflight begins again after a build, and ends once.
                running.putIfAbsent(task, now);
            }
            case "stage" -> ended(task, line);
            case "finding" -> findings.add(new Event.Found(task.stage(), finding(line)));
            case "change" ->
                changes.add(new Event.Changed(
                        task.stage(), task.host(), masked(line, "description"), masked(line, "diff")));
            case "upload" -> activities.add(activity(Kind.UPLOAD, task, line));
            case "waiting" -> waited(activity(Kind.WAIT, task, line));
            case "download" -> download(line);
            case "end" -> exit = line.path("exit").isInt() ? line.path("exit").intValue() : null;
            default -> {}
        }
    }

    /** A step back counts as no time, so that what follows it keeps its order and its length. */
    private void advance(Instant time) {
        long stamp = time.toEpochMilli();
        if (began == null) {
            began = time;
        } else {
            steppedBack |= stamp < lastStamp;
            now = Math.addExact(now, Math.max(0, Math.subtractExact(stamp, lastStamp)));
        }
        lastStamp = stamp;
    }

    private void ended(Task task, JsonNode line) {
        stages.add(task.stage());
        Long started = running.remove(task);
        Result result = JsonLine.result(line).orElse(null);
        attempts.add(new Attempt(task, started == null ? startOf(line) : started, now, result, text(line, "reason")));
    }

    private void waited(Activity wait) {
        Activity earlier = waiting.put(wait.task(), wait);
        if (earlier != null && Math.abs(earlier.start() - wait.start()) <= SAME_WAIT_MILLIS) {
            activities.remove(earlier);
        }
        activities.add(wait);
    }

    private void download(JsonNode line) {
        String subject = text(line, "subject");
        long start = downloading.computeIfAbsent(subject, key -> now);
        if (text(line, "state").matches("done|failed")) {
            downloading.remove(subject);
            activities.add(new Activity(
                    Kind.DOWNLOAD,
                    CONTROLLER,
                    start,
                    now,
                    subject,
                    line.path("bytes").asLong()));
        }
    }

    private Activity activity(Kind kind, Task task, JsonNode line) {
        return new Activity(
                kind,
                task,
                startOf(line),
                now,
                masked(line, "description"),
                line.path("bytes").asLong());
    }

    private long startOf(JsonNode line) {
        long took = Math.round(line.path("seconds").asDouble() * 1000);
        return now - Math.min(now, Math.max(0, took));
    }

    private Optional<RecordedRun> finish(int number, Path folder) throws IOException {
        if (began == null) {
            return Optional.empty();
        }
        running.forEach((task, start) -> attempts.add(new Attempt(task, start, now, null, "")));
        downloading.forEach(
                (subject, start) -> activities.add(new Activity(Kind.DOWNLOAD, CONTROLLER, start, now, subject, 0)));
        return Optional.of(new RecordedRun(
                number,
                folder,
                command,
                mode,
                began,
                now,
                exit,
                List.copyOf(stages),
                List.copyOf(attempts),
                List.copyOf(activities),
                List.copyOf(findings),
                List.copyOf(changes),
                unreadable,
                steppedBack,
                LogTail.of(folder.resolve(Journal.LOG))));
    }

    private static Finding finding(JsonNode line) {
        String from = text(line, "from");
        return new Finding(
                text(line, "id"),
                Stream.of(Severity.values())
                        .filter(known -> known.label().equals(text(line, "severity")))
                        .findAny()
                        .orElse(Severity.UNKNOWN),
                line.path("host").textValue(),
                masked(line, "message"),
                masked(line, "evidence"),
                from.isEmpty() ? null : new Origin(from, 0, ""),
                masked(line, "fix"),
                line.path("then").textValue(),
                line.path("waived").asBoolean());
    }

    /** The release that wrote the journal may have known fewer secrets. */
    private static String masked(JsonNode line, String field) {
        return SecretText.mask(text(line, field));
    }

    private static String text(JsonNode line, String field) {
        return line.path(field).asText("");
    }
}
