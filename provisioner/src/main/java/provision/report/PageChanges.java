package provision.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import provision.engine.Event;
import provision.journal.RecordedRun;

/** What each task changed, folded by stage and host. */
final class PageChanges {
    private static final int DIFF_CHARACTERS = 20_000;
    private static final int ALL_DIFF_CHARACTERS = 1_000_000;

    private final RecordedRun run;
    private final Html html;
    private int room = ALL_DIFF_CHARACTERS;

    PageChanges(RecordedRun run, Html html) {
        this.run = run;
        this.html = html;
    }

    void write() {
        if (run.changes().isEmpty()) {
            html.element("p", "None.", "class", "quiet");
            return;
        }
        boolean dry = run.mode().equals("dry-run");
        if (dry) {
            html.element("p", "This was a dry run: none of these was made.", "class", "quiet");
        }
        Map<String, Map<String, List<Event.Changed>>> stages = new LinkedHashMap<>();
        run.stages().forEach(stage -> stages.put(stage, new TreeMap<>(FindingGroup.HOST_ORDER)));
        for (Event.Changed change : run.changes()) {
            stages.computeIfAbsent(change.stage(), key -> new TreeMap<>(FindingGroup.HOST_ORDER))
                    .computeIfAbsent(Words.host(change.host()), key -> new ArrayList<>())
                    .add(change);
        }
        stages.values().removeIf(Map::isEmpty);
        stages.forEach((stage, hosts) -> {
            int count = hosts.values().stream().mapToInt(List::size).sum();
            html.details(
                    stage + ": " + Words.count(count, "change") + " on " + PageWords.hosts(hosts.keySet(), 5), "", dry);
            hosts.forEach((host, changes) -> task(host, changes, hosts.size() == 1));
            html.close();
        });
    }

    private void task(String host, List<Event.Changed> changes, boolean unfolded) {
        html.text("\n")
                .details(host + ": " + Words.count(changes.size(), "change"), "", unfolded)
                .open("ul");
        for (Event.Changed change : changes) {
            html.open("li").text(change.description());
            if (!change.diff().isEmpty()) {
                diff(PageWords.clipped(change.diff(), DIFF_CHARACTERS));
            }
            html.close();
        }
        html.close().close();
    }

    private void diff(String diff) {
        if (diff.length() > room) {
            html.element("small", " (the diff is left out to keep the page small; journal.jsonl has it)");
            return;
        }
        room -= diff.length();
        html.open("pre");
        // Made printable first, or a carriage return would start a line that the file does not have.
        Printable.of(diff).lines().forEach(line -> {
            if (line.startsWith("+") || line.startsWith("-")) {
                html.element(line.startsWith("+") ? "ins" : "del", line);
            } else {
                html.text(line);
            }
            html.text("\n");
        });
        html.close();
    }
}
