package provision.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import provision.engine.Event;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.Result;
import provision.journal.Journal;

/** The end of a text report: each host's results, the verdict and the next command. */
final class Recap {
    private static final int MOST_FOLDED = 8;

    private final Map<String, Map<String, Result>> results = new HashMap<>();

    /** A stage that passed ends a second time if its service dies later in the run. */
    void add(Event.Finished finished) {
        results.computeIfAbsent(Words.host(finished.host()), key -> new HashMap<>())
                .put(finished.stage(), finished.result());
    }

    List<String> perHost() {
        return table(counts());
    }

    /** Of many hosts, those with equal counts share a line, and those with failures come first. */
    List<String> folded() {
        if (results.size() <= MOST_FOLDED) {
            return perHost();
        }
        Map<String, List<String>> alike = new LinkedHashMap<>();
        counts().forEach((host, counts) ->
                alike.computeIfAbsent(counts, key -> new ArrayList<>()).add(host));
        Map<String, String> rows = new LinkedHashMap<>();
        int left = 0;
        for (Map.Entry<String, List<String>> group : alike.entrySet().stream()
                .sorted(Comparator.comparing(each -> !each.getKey().contains(Result.FAILED.label())))
                .toList()) {
            if (rows.size() < MOST_FOLDED) {
                rows.put(Columns.flat(Words.hosts(group.getValue())), group.getKey());
            } else {
                left += group.getValue().size();
            }
        }
        List<String> lines = new ArrayList<>(table(rows));
        if (left > 0) {
            lines.add("and " + Words.count(left, "other host"));
        }
        return lines;
    }

    /** @param ran whether there was a run to pass a verdict on */
    void conclude(List<String> table, Summary summary, boolean ran, Transcript transcript) {
        if (!table.isEmpty()) {
            transcript.blank();
            table.forEach(transcript::print);
        }
        if (ran || summary.exitCode() == Outcome.INTERRUPTED.exitCode()) {
            transcript.blank();
            transcript.print(verdict(summary.mode(), summary.exitCode(), transcript.isDry()) + " ("
                    + Words.count(summary.errors(), "error") + ", " + Words.count(summary.warnings(), "warning")
                    + ", " + Words.seconds(summary.took()) + ").");
            if (!summary.ok() && summary.log() != null) {
                transcript.print("Log:  " + summary.log());
            }
        }
        if (summary.next() != null) {
            transcript.print("Next: " + summary.next());
        }
    }

    private String verdict(Request.Mode mode, int exitCode, boolean dry) {
        String kind =
                switch (mode) {
                    case STATUS, LOOK -> Journal.label(mode);
                    default -> results.isEmpty() ? "preflight" : dry ? "dry-run" : "apply";
                };
        return Verdict.of(exitCode, kind, this::any);
    }

    private boolean any(Result result) {
        return results.values().stream().anyMatch(its -> its.containsValue(result));
    }

    private Map<String, String> counts() {
        Map<String, String> byHost = new TreeMap<>(FindingGroup.HOST_ORDER);
        results.forEach((host, its) -> {
            Map<Result, Integer> counts = new EnumMap<>(Result.class);
            its.values().forEach(result -> counts.merge(result, 1, Integer::sum));
            byHost.put(
                    host,
                    counts.entrySet().stream()
                            .map(entry -> entry.getKey().label() + "=" + entry.getValue())
                            .collect(Collectors.joining("  ")));
        });
        return byHost;
    }

    private static List<String> table(Map<String, String> rows) {
        int width = rows.keySet().stream().mapToInt(Columns::width).max().orElse(1);
        return rows.entrySet().stream()
                .map(row -> Columns.pad(row.getKey(), width) + "  " + row.getValue())
                .toList();
    }
}
