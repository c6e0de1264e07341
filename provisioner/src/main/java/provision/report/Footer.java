package provision.report;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import provision.artifacts.Progress;
import provision.engine.Event;
import provision.engine.Task;

/** The part that moves: the grid, what is being sent, fetched or waited for, and the time. A timer reads it. */
final class Footer {
    private static final int DETAILS = 3;
    private static final int DOWNLOADS = 12;
    /** No event ends a wait, but one that lasts is announced again and again. */
    private static final Duration WAIT_OVER = Duration.ofSeconds(30);

    private final Clock clock;
    private final Instant began;
    private final Board board = new Board();
    private final Set<String> checking = new LinkedHashSet<>();
    private final Set<String> reached = new LinkedHashSet<>();
    private final Map<String, Progress> downloads = new LinkedHashMap<>();
    private final Map<Task, Wait> waits = new LinkedHashMap<>();

    Footer(Clock clock) {
        this.clock = clock;
        began = clock.instant();
    }

    synchronized void add(Event event) {
        Instant now = clock.instant();
        board.add(event, now);
        if (event instanceof Event.Command command) {
            reached.add(command.host());
        } else if (event instanceof Event.Started started && started.stage().equals(Transcript.PREFLIGHT)) {
            checking.add(Words.host(started.host()));
        } else if (event instanceof Event.Waiting waiting) {
            waits.put(new Task(waiting.stage(), waiting.host()), new Wait(waiting, now));
        } else if (event instanceof Event.Changed changed) {
            waits.remove(new Task(changed.stage(), changed.host()));
        } else if (event instanceof Event.Finished finished) {
            waits.remove(new Task(finished.stage(), finished.host()));
        } else if (event instanceof Event.Fetching fetching) {
            downloads.put(fetching.progress().subject(), fetching.progress());
            downloads.values().removeIf(DownloadLines::isOver);
        }
    }

    synchronized boolean shows(Task task) {
        return board.has(task);
    }

    synchronized List<String> lines(Window.Size room) {
        Instant now = clock.instant();
        List<Mark> marks = board.marks();
        List<String> lines = new ArrayList<>();
        // The room for details is kept even while there are none, or rows would fold and unfold as they come and go.
        int details = Math.min(marks.isEmpty() ? DOWNLOADS : DETAILS, room.rows() / 4);
        List<String> grid = new Grid(board, now, room.columns()).live(room.rows() - details - 5);
        if (!grid.isEmpty()) {
            lines.add("");
            lines.addAll(grid);
            lines.add("");
        }
        lines.add(Columns.cut(elapsed(now) + "  " + (marks.isEmpty() ? preflight() : tasks(marks)), room.columns()));
        lines.addAll(fit(details(now), room.columns(), details));
        return lines;
    }

    /** The grid that stays. */
    synchronized List<String> last(int width) {
        board.stop();
        return new Grid(board, clock.instant(), width).whole();
    }

    synchronized List<String> reasons() {
        return board.reasons();
    }

    /** A long line may go on in a spare row: what a wait last saw comes at its end. */
    private static List<String> fit(List<String> details, int width, int height) {
        List<String> lines = new ArrayList<>();
        int spare = height - details.size();
        for (String detail : details.subList(0, Math.min(height, details.size()))) {
            String line = Columns.flat(detail);
            int gap = Columns.head(line, width).lastIndexOf(' ');
            if (spare > 0 && gap > 0 && Columns.width(line) > width) {
                spare--;
                lines.add(line.substring(0, gap));
                line = " " + line.substring(gap);
            }
            lines.add(Columns.cut(line, width));
        }
        return lines;
    }

    private String elapsed(Instant now) {
        long seconds = Math.max(0, Duration.between(began, now).toSeconds());
        return String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60);
    }

    private String preflight() {
        if (checking.isEmpty()) {
            return downloads.isEmpty() ? "working" : "fetching " + Words.count(downloads.size(), "file");
        }
        List<String> silent =
                checking.stream().filter(host -> !reached.contains(host)).toList();
        return "preflight on " + Words.count(checking.size(), "host")
                + (silent.isEmpty() || reached.isEmpty()
                        ? ""
                        : "; not reached yet: " + Columns.flat(Words.hosts(silent)));
    }

    private static String tasks(List<Mark> marks) {
        StringBuilder line = new StringBuilder();
        line.append(marks.stream().filter(Mark::hasPassed).count())
                .append(" of ")
                .append(Words.count(marks.size(), "task"))
                .append(" passed");
        for (Mark mark : List.of(Mark.FAILED, Mark.BLOCKED, Mark.RUNNING)) {
            long count = marks.stream().filter(mark::equals).count();
            if (count > 0) {
                line.append(", ").append(count).append(' ').append(mark.name().toLowerCase(Locale.ROOT));
            }
        }
        return line.toString();
    }

    private List<String> details(Instant now) {
        List<String> lines = new ArrayList<>();
        List<Event.Sending> uploads = board.uploads();
        if (!uploads.isEmpty()) {
            long done = uploads.stream().mapToLong(Event.Sending::done).sum();
            long total = uploads.stream()
                    .mapToLong(upload -> Math.max(upload.done(), upload.total()))
                    .sum();
            boolean known = uploads.stream().allMatch(upload -> upload.total() > 0);
            lines.add(DownloadLines.bar(done, known ? total : 0) + " " + Words.mebibytes(done, total) + " to "
                    + Words.hosts(uploads.stream()
                            .map(upload -> board.label(upload.host()))
                            .toList()) + ": "
                    + uploads.get(0).description());
        }
        Map<String, List<Wait>> byStage = new LinkedHashMap<>();
        waits.values().stream()
                .filter(wait ->
                        !board.has(wait.task()) || wait.heard().plus(WAIT_OVER).isAfter(now))
                .sorted(Comparator.comparing(Wait::since))
                .forEach(wait -> byStage.computeIfAbsent(wait.event().stage(), key -> new ArrayList<>())
                        .add(wait));
        byStage.values().forEach(alike -> lines.add(alike.get(0).line(alike.size() - 1, now, board)));
        downloads.values().forEach(download -> lines.add(DownloadLines.bar(download)));
        return lines;
    }

    private record Wait(Event.Waiting event, Instant heard) {
        Task task() {
            return new Task(event.stage(), event.host());
        }

        Instant since() {
            return heard.minus(event.waited());
        }

        String line(int others, Instant now, Board board) {
            return event.stage() + (event.host() == null ? "" : " on " + board.label(event.host()) + Words.more(others))
                    + " waits " + Words.brief(Duration.between(since(), now)) + " for " + event.description();
        }
    }
}
