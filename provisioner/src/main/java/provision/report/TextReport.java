package provision.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.Result;
import provision.engine.Task;

/** Plain lines for a person. Preflight's findings wait until it ends, so that equal ones can be grouped. */
public final class TextReport implements Report {
    private static final String PREFLIGHT = "preflight";
    private static final String CLUSTER = "(cluster)";

    private final Consumer<String> out;
    private final Consumer<String> err;
    private final Changes changes;
    private final DownloadLines downloads;
    private final List<Finding> preflightFindings = new ArrayList<>();
    private final Map<String, Result> preflightResults = new HashMap<>();
    private final Map<Task, List<Event.Changed>> planned = new LinkedHashMap<>();
    private final Map<Finding, String> firstSeenOn = new HashMap<>();
    private final Map<String, Map<String, Result>> recap = new TreeMap<>(FindingGroup.HOST_ORDER);
    private boolean ran;
    private boolean afterBlank = true;

    /** When single changes are shown. */
    public enum Changes {
        HIDDEN,
        AS_THEY_HAPPEN,
        /** Under the stage's line, so that the diffs of parallel hosts do not mix. */
        PER_TASK
    }

    /** Each sink takes text without its final newline. {@code err} gets the problems that belong to no stage. */
    public TextReport(Consumer<String> out, Consumer<String> err, Changes changes) {
        this(out, err, changes, () -> false);
    }

    /** Whether {@code out} is a terminal is asked only when there is a bar to draw. */
    public TextReport(Consumer<String> out, Consumer<String> err, Changes changes, BooleanSupplier terminal) {
        this.downloads = new DownloadLines(out, terminal);
        this.out = out;
        this.err = err;
        this.changes = changes;
    }

    @Override
    public void event(Event event) {
        if (event instanceof Event.Fetching fetching) {
            downloads.show(fetching.progress());
            afterBlank = false;
            return;
        }
        ran = true;
        if (event instanceof Event.Found found) {
            found(found);
        } else if (event instanceof Event.Started started && !started.stage().equals(PREFLIGHT)) {
            endPreflight();
        } else if (event instanceof Event.Changed changed) {
            changed(changed);
        } else if (event instanceof Event.Waiting waiting) {
            print(row("waiting", waiting.stage(), waiting.host()) + "  " + seconds(waiting.waited()) + "  "
                    + Printable.line(waiting.description()));
        } else if (event instanceof Event.Finished finished) {
            finished(finished);
        }
    }

    @Override
    public void problem(Finding finding) {
        endPreflight();
        err.accept(FindingGroup.of(List.of(finding)).get(0).text());
    }

    @Override
    public void note(String text) {
        endPreflight();
        if (ran) {
            blank();
        }
        print(text);
    }

    @Override
    public void flush() {
        endPreflight();
    }

    @Override
    public void stages(List<StageListing> stages) {
        for (StageListing stage : stages) {
            print(String.format("%-14s %s", stage.name(), stage.summary()));
            Map<String, List<String>> hostsByResult = new LinkedHashMap<>();
            for (StageListing.LastResult last : stage.results()) {
                Result result = last.result();
                hostsByResult
                        .computeIfAbsent(result == null ? "never run" : result.label(), key -> new ArrayList<>())
                        .add(Objects.toString(last.host(), CLUSTER));
            }
            hostsByResult.forEach(
                    (result, hosts) -> print(String.format("  %-12s %s", result + ":", String.join(", ", hosts))));
        }
    }

    @Override
    public void end(Summary summary) {
        endPreflight();
        planned.values().forEach(unfinished -> unfinished.forEach(this::printChange));
        if (!recap.isEmpty()) {
            blank();
            int width = recap.keySet().stream().mapToInt(String::length).max().orElse(1);
            recap.forEach((host, results) -> print(String.format("%-" + width + "s  %s", host, counts(results))));
        }
        if (ran || summary.exitCode() == Outcome.INTERRUPTED.exitCode()) {
            blank();
            print(verdict(summary.mode(), summary.exitCode()) + " (" + count(summary.errors(), "error") + ", "
                    + count(summary.warnings(), "warning") + ", " + seconds(summary.took()) + ").");
            if (summary.exitCode() != 0 && summary.log() != null) {
                print("Log:  " + summary.log());
            }
        }
        if (summary.next() != null) {
            print("Next: " + summary.next());
        }
    }

    private void found(Event.Found found) {
        Finding finding = found.finding();
        if (found.stage().equals(PREFLIGHT)) {
            preflightFindings.add(finding);
            return;
        }
        endPreflight();
        String host = Objects.toString(finding.host(), CLUSTER);
        String earlier = firstSeenOn.putIfAbsent(finding.on(null), host);
        if (earlier == null) {
            block(FindingGroup.of(List.of(finding)).get(0).text());
        } else if (!earlier.equals(host)) {
            block(FindingGroup.headline(finding) + "\n  hosts: " + host + " (the same as on " + earlier + ", above)");
        }
    }

    private void changed(Event.Changed changed) {
        if (changes == Changes.AS_THEY_HAPPEN) {
            printChange(changed);
        } else if (changes == Changes.PER_TASK) {
            planned.computeIfAbsent(new Task(changed.stage(), changed.host()), key -> new ArrayList<>())
                    .add(changed);
        }
    }

    private void finished(Event.Finished finished) {
        String host = Objects.toString(finished.host(), CLUSTER);
        if (finished.stage().equals(PREFLIGHT)) {
            preflightResults.put(host, finished.result());
            return;
        }
        endPreflight();
        // A stage that passed ends a second time if its service dies later in the run.
        recap.computeIfAbsent(host, key -> new HashMap<>()).put(finished.stage(), finished.result());
        boolean idle = finished.result() == Result.BLOCKED || finished.result() == Result.SKIPPED;
        print(row(finished.result().label(), finished.stage(), host)
                + (idle ? "" : "  " + seconds(finished.took()))
                + (finished.reason().isEmpty() ? "" : "  " + Printable.line(finished.reason())));
        List<Event.Changed> its = planned.remove(new Task(finished.stage(), finished.host()));
        if (its != null) {
            for (Event.Changed change : its) {
                print("    " + Printable.line(change.description()));
                printDiff(change);
            }
        }
    }

    private void endPreflight() {
        FindingGroup.of(preflightFindings).forEach(group -> block(group.text()));
        if (!preflightResults.isEmpty()) {
            boolean failed = preflightFindings.stream().anyMatch(Finding::blocks);
            long failing = preflightResults.values().stream()
                    .filter(result -> result == Result.FAILED)
                    .count();
            String hosts = count(preflightResults.size(), "host");
            print(row(failed ? "failed" : "ok", PREFLIGHT, failing > 0 ? failing + " of " + hosts : hosts));
        }
        preflightFindings.clear();
        preflightResults.clear();
    }

    private String verdict(Request.Mode mode, int exitCode) {
        if (exitCode == Outcome.INTERRUPTED.exitCode()) {
            return "Interrupted";
        }
        if (exitCode == Outcome.REFUSED.exitCode()) {
            return "Stopped in preflight; no host was changed";
        }
        if (exitCode == Outcome.HELD.exitCode()) {
            return "Another run holds the hosts";
        }
        if (exitCode == Outcome.DECLINED.exitCode()) {
            return "Not confirmed; no host was changed";
        }
        if (mode == Request.Mode.STATUS) {
            return exitCode == 0
                    ? "Healthy, and as the inventory describes"
                    : "Unhealthy or drifted; nothing was changed";
        }
        if (exitCode != 0) {
            return "Failed";
        }
        if (mode == Request.Mode.LOOK) {
            return "Done; no host was changed";
        }
        if (recap.isEmpty()) {
            return "Preflight passed; no host was changed";
        }
        if (changes == Changes.PER_TASK) {
            return any(Result.WOULD_CHANGE)
                    ? "Dry run done; no host was changed"
                    : "Dry run done; nothing would change";
        }
        return any(Result.CHANGED) ? "Done" : "Done; nothing had to change";
    }

    private boolean any(Result result) {
        return recap.values().stream().anyMatch(results -> results.containsValue(result));
    }

    private void printChange(Event.Changed change) {
        print(row("", change.stage(), change.host()) + "  " + Printable.line(change.description()));
        printDiff(change);
    }

    private void printDiff(Event.Changed change) {
        Printable.of(change.diff()).lines().forEach(line -> print("      " + line));
    }

    private void block(String text) {
        blank();
        print(text);
        blank();
    }

    private void blank() {
        if (!afterBlank) {
            print("");
        }
    }

    private void print(String text) {
        downloads.interrupted();
        out.accept(Printable.of(text));
        afterBlank = text.isEmpty();
    }

    private static String row(String state, String stage, @Nullable String host) {
        return String.format("%-12s %-14s %s", state, stage, Objects.toString(host, CLUSTER));
    }

    private static String counts(Map<String, Result> results) {
        Map<Result, Integer> counts = new EnumMap<>(Result.class);
        results.values().forEach(result -> counts.merge(result, 1, Integer::sum));
        return counts.entrySet().stream()
                .map(entry -> entry.getKey().label() + "=" + entry.getValue())
                .collect(Collectors.joining("  "));
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static String seconds(Duration duration) {
        return String.format(Locale.ROOT, "%.1fs", duration.toMillis() / 1000.0);
    }
}
