package provision.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import provision.engine.Outcome;
import provision.engine.Result;
import provision.engine.Task;
import provision.journal.RecordedRun;
import provision.journal.RecordedRun.Attempt;

/** Hosts by stages. Each cell has its result as a word, so colour only repeats it. */
final class PageGrid {
    private static final int UNFOLDED = 15;

    private final RecordedRun run;
    private final Html html;
    private final Map<Task, Cell> cells = new LinkedHashMap<>();

    PageGrid(RecordedRun run, Html html) {
        this.run = run;
        this.html = html;
        run.attempts()
                .forEach(
                        attempt -> cells.merge(attempt.task(), new Cell(attempt.result(), attempt.took()), Cell::then));
    }

    private record Cell(@Nullable Result result, long took) {
        /** The later result holds, but nothing in the same run clears a failure. */
        Cell then(Cell later) {
            return new Cell(result == Result.FAILED ? result : later.result, took + later.took);
        }
    }

    void write() {
        if (cells.isEmpty()) {
            html.element("p", "No stage began on any host.", "class", "quiet");
            return;
        }
        List<String> hosts = hosts();
        if (hosts.size() <= UNFOLDED) {
            table(hosts, true, false);
        } else {
            Set<String> troubled = troubled();
            List<String> ordered = hosts.stream()
                    .sorted(Comparator.comparing(host -> !troubled.contains(host)))
                    .toList();
            table(ordered.subList(0, UNFOLDED), true, true);
            html.details(Words.count(hosts.size() - UNFOLDED, "more host"), "printed", false);
            table(ordered.subList(UNFOLDED, ordered.size()), false, false);
            html.close();
        }
        if (!Outcome.isSuccess(Objects.requireNonNullElse(run.exit(), -1))
                && run.stages().size() > 1) {
            html.element("p", "An empty cell: the stage does not run there, or was not reached.", "class", "quiet");
        }
        reasons();
    }

    private List<String> hosts() {
        Set<String> hosts = new HashSet<>();
        for (Task task : cells.keySet()) {
            if (task.host() != null) {
                hosts.add(task.host());
            }
        }
        return hosts.stream().sorted(FindingGroup.HOST_ORDER).toList();
    }

    private Set<String> troubled() {
        Set<String> hosts = new HashSet<>();
        cells.forEach((task, cell) -> {
            if (task.host() != null && (cell.result() == null || cell.result() == Result.FAILED)) {
                hosts.add(task.host());
            }
        });
        return hosts;
    }

    private void table(List<String> hosts, boolean withCluster, boolean withTotals) {
        html.open("div", "class", "wide")
                .open("table", "class", "grid")
                .open("thead")
                .open("tr");
        html.element("th", "host", "scope", "col");
        run.stages().forEach(stage -> html.element("th", stage, "scope", "col"));
        html.close().close().open("tbody");
        if (withTotals) {
            totals();
        }
        hosts.forEach(this::row);
        if (withCluster && cells.keySet().stream().anyMatch(task -> task.host() == null)) {
            row(null);
        }
        html.close().close().close();
    }

    private void totals() {
        html.open("tr", "class", "totals").element("th", "(all)", "scope", "row");
        for (String stage : run.stages()) {
            Map<String, Integer> counts = new TreeMap<>();
            cells.forEach((task, cell) -> {
                if (task.stage().equals(stage)) {
                    counts.merge(PageWords.result(cell.result()), 1, Integer::sum);
                }
            });
            html.open("td");
            counts.forEach((result, count) -> html.element("div", count + " " + result, "class", result));
            html.close();
        }
        html.close();
    }

    private void row(@Nullable String host) {
        html.text("\n").open("tr").element("th", Words.host(host), "scope", "row");
        for (String stage : run.stages()) {
            Cell cell = cells.get(new Task(stage, host));
            if (cell == null) {
                html.element("td", "");
                continue;
            }
            String result = PageWords.result(cell.result());
            html.open("td", "class", result).element("span", result);
            if (cell.took() > 0) {
                html.text(" ").element("small", PageWords.time(cell.took()));
            }
            html.close();
        }
        html.close();
    }

    private void reasons() {
        Map<Reason, List<String>> hosts = new LinkedHashMap<>();
        for (Attempt attempt : run.attempts()) {
            if (!attempt.reason().isEmpty()) {
                hosts.computeIfAbsent(
                                new Reason(attempt.task().stage(), attempt.result(), attempt.reason()),
                                key -> new ArrayList<>())
                        .add(Words.host(attempt.task().host()));
            }
        }
        if (hosts.isEmpty()) {
            return;
        }
        html.details("Reasons (" + hosts.size() + ")", "printed", hosts.size() <= UNFOLDED)
                .open("ul");
        hosts.forEach((reason, names) -> html.open("li")
                .element("b", reason.stage() + " " + PageWords.result(reason.result()))
                .text(" on " + PageWords.hosts(names, 5) + ": " + reason.text())
                .close());
        html.close().close();
    }

    private record Reason(String stage, @Nullable Result result, String text) {}
}
