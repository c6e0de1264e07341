package provision.report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import provision.engine.Event;
import provision.engine.Task;

/** The state of every task of a run. */
final class Board {
    private final Map<Task, Mark> marks = new LinkedHashMap<>();
    private final Map<Task, Instant> began = new HashMap<>();
    private final Map<Task, Event.Sending> uploads = new LinkedHashMap<>();
    private final Map<Task, String> reasons = new HashMap<>();
    private List<String> hosts = List.of();
    private List<String> stages = List.of();
    private String domain = "";

    void add(Event event, Instant now) {
        if (event instanceof Event.Planned planned) {
            plan(planned.tasks());
        } else if (event instanceof Event.Started started) {
            Task task = new Task(started.stage(), started.host());
            marks.replace(task, Mark.RUNNING);
            began.put(task, now);
        } else if (event instanceof Event.Sending sending) {
            Task task = new Task(sending.stage(), sending.host());
            // Of two files that are on their way at once, the one that is shown stays until it has ended.
            uploads.compute(task, (key, shown) -> {
                if (shown != null && !shown.description().equals(sending.description())) {
                    return shown;
                }
                return sending.ended() ? null : sending;
            });
        } else if (event instanceof Event.Finished finished) {
            Task task = new Task(finished.stage(), finished.host());
            marks.replace(task, Mark.of(finished.result()));
            reasons.put(task, finished.reason());
            // A stage of the whole cluster sends to some host.
            uploads.keySet()
                    .removeIf(
                            key -> key.equals(task) || (!has(key) && key.stage().equals(task.stage())));
        }
    }

    /** What is still running will not be heard of again. */
    void stop() {
        marks.replaceAll((task, mark) -> mark == Mark.RUNNING ? Mark.STOPPED : mark);
        uploads.clear();
    }

    boolean has(Task task) {
        return marks.containsKey(task);
    }

    List<String> hosts() {
        return hosts;
    }

    /** A host's name without the domain that all share. */
    String label(String host) {
        return host.endsWith(domain) ? host.substring(0, host.length() - domain.length()) : host;
    }

    /** Those that run on hosts, in the playbook's order. */
    List<String> stages() {
        return stages;
    }

    List<Task> clusterTasks() {
        return marks.keySet().stream().filter(task -> task.host() == null).toList();
    }

    List<Mark> marks() {
        return List.copyOf(marks.values());
    }

    List<Event.Sending> uploads() {
        return List.copyOf(uploads.values());
    }

    Cell cell(Task task, Instant now) {
        Mark mark = marks.getOrDefault(task, Mark.NONE);
        if (mark != Mark.RUNNING) {
            return Cell.of(mark);
        }
        Duration age = Duration.between(began.getOrDefault(task, now), now);
        Event.Sending upload = uploads.get(task);
        return upload == null || upload.total() == 0
                ? new Cell(mark, age, 0, 0)
                : new Cell(mark, age, upload.done(), upload.total());
    }

    /** What the cells cannot say: a line for each reason that tasks ended with, failures first and blocks last. */
    List<String> reasons() {
        Map<Reason, List<Task>> alike = new LinkedHashMap<>();
        marks.forEach((task, mark) -> {
            String reason = reasons.getOrDefault(task, "");
            // A task that never began was blocked by a failure, and the grid shows that one.
            if (!reason.isEmpty() && (mark != Mark.BLOCKED || began.containsKey(task))) {
                alike.computeIfAbsent(new Reason(mark, reason), key -> new ArrayList<>())
                        .add(task);
            }
        });
        return alike.entrySet().stream()
                .sorted(Comparator.comparingInt(group -> group.getKey().rank()))
                .map(group -> group.getKey().line(group.getValue()))
                .toList();
    }

    private void plan(List<Task> tasks) {
        tasks.forEach(task -> marks.put(task, Mark.PENDING));
        hosts = marks.keySet().stream()
                .map(Task::host)
                .filter(Objects::nonNull)
                .distinct()
                .sorted(FindingGroup.HOST_ORDER)
                .toList();
        domain = sharedDomain(hosts);
        stages = marks.keySet().stream()
                .filter(task -> task.host() != null)
                .map(Task::stage)
                .distinct()
                .toList();
    }

    /** Such as ".example.org"; the end of an address is none. */
    private static String sharedDomain(List<String> hosts) {
        int dot = hosts.isEmpty() ? -1 : hosts.get(0).indexOf('.');
        String domain = dot < 1 ? "" : hosts.get(0).substring(dot);
        return domain.chars().anyMatch(Character::isLetter) && hosts.stream().allMatch(host -> host.endsWith(domain))
                ? domain
                : "";
    }

    private record Reason(Mark mark, String text) {
        int rank() {
            return mark == Mark.FAILED ? 0 : mark == Mark.BLOCKED ? 2 : 1;
        }

        String line(List<Task> tasks) {
            List<String> names = tasks.stream().map(Task::stage).distinct().toList();
            List<String> where = tasks.stream()
                    .map(Task::host)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            return Printable.line(mark.word(true) + " " + String.join(", ", names)
                    + (where.isEmpty() ? "" : " on " + Words.hosts(where)) + ": " + text);
        }
    }
}
