package provision.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import provision.engine.Result;
import provision.engine.Task;
import provision.journal.RecordedRun;
import provision.journal.RecordedRun.Activity;
import provision.journal.RecordedRun.Attempt;
import provision.journal.RecordedRun.Kind;

/** Where the time went: the chain that determined the total, every host's tasks, and the slowest things in them. */
final class PageTimeline {
    private static final String PREFLIGHT = "preflight";
    private static final int UNFOLDED = 15;
    private static final int SLOWEST = 8;

    private final RecordedRun run;
    private final Html html;
    private final PageChart chart;
    private final List<Attempt> chain;
    private final Map<Task, List<Activity>> activities = new LinkedHashMap<>();

    PageTimeline(RecordedRun run, Html html) {
        this.run = run;
        this.html = html;
        chart = new PageChart(run, html);
        chain = PageChain.of(run.attempts());
        run.activities()
                .forEach(activity -> activities
                        .computeIfAbsent(activity.task(), key -> new ArrayList<>())
                        .add(activity));
    }

    void write() {
        if (chain.isEmpty() && activities.isEmpty()) {
            html.element("p", "No task took any time.", "class", "quiet");
            return;
        }
        chain();
        hosts();
        slowest("Longest waits", Set.of(Kind.WAIT));
        slowest("Longest transfers", Set.of(Kind.UPLOAD, Kind.DOWNLOAD));
    }

    private void chain() {
        html.element("h3", "The chain that set the total")
                .element(
                        "p",
                        "Each began after the one above it ended. The order is inferred from the times.",
                        "class",
                        "quiet")
                .open("div", "class", "chart");
        chart.axis();
        for (List<Attempt> step : PageChain.steps(chain)) {
            List<String> hosts =
                    step.stream().map(link -> Words.host(link.task().host())).toList();
            String stage = step.get(0).task().stage();
            // Preflight ends on all hosts together, so none of them is the one to blame.
            String label = stage.equals(PREFLIGHT) || hosts.contains(Words.CLUSTER)
                    ? stage
                    : stage + " on " + (hosts.size() == 1 ? hosts.get(0) : hosts.size() + " hosts");
            chart.row(
                    label,
                    1,
                    share(took(step)),
                    () -> step.forEach(link -> {
                        chart.bar(
                                link,
                                0,
                                step.size() == 1 ? "" : Words.host(link.task().host()),
                                "");
                        within(link).forEach(activity -> chart.underline(activity, 0));
                    }));
        }
        chart.row("outside these tasks", 1, share(run.length() - took(chain)), () -> {});
        html.close();
    }

    /** Downloads and builds happen on the controller while the hosts are in preflight. */
    private List<Activity> within(Attempt link) {
        boolean preflight = link.task().stage().equals(PREFLIGHT);
        return (preflight ? run.activities() : activities.getOrDefault(link.task(), List.of()))
                .stream()
                        .filter(activity -> activity.end() > link.start() && activity.end() <= link.end())
                        .toList();
    }

    private void hosts() {
        Map<String, List<Attempt>> attempts = new TreeMap<>(
                Comparator.<String, Boolean>comparing(Words.CLUSTER::equals).thenComparing(FindingGroup.HOST_ORDER));
        for (Attempt attempt : run.attempts()) {
            if (attempt.took() > 0 || attempt.result() == null || attempt.result() == Result.FAILED) {
                attempts.computeIfAbsent(Words.host(attempt.task().host()), key -> new ArrayList<>())
                        .add(attempt);
            }
        }
        activities.keySet().forEach(task -> attempts.putIfAbsent(Words.host(task.host()), List.of()));
        html.element("h3", "Every host");
        boolean folded = attempts.size() > UNFOLDED;
        if (folded) {
            html.details(attempts.size() + " rows", "printed", false);
        }
        chart.legend();
        html.open("div", "class", "chart");
        int rows = 0;
        for (Map.Entry<String, List<Attempt>> host : attempts.entrySet()) {
            if (rows++ % UNFOLDED == 0) {
                chart.axis();
            }
            host(host.getKey(), host.getValue());
        }
        html.close();
        if (folded) {
            html.close();
        }
    }

    /** Tasks that overlap on a host go into lanes below each other. */
    private void host(String host, List<Attempt> attempts) {
        List<List<Attempt>> lanes = new ArrayList<>();
        Map<Task, Integer> laneOf = new HashMap<>();
        for (Attempt attempt : attempts.stream()
                .sorted(Comparator.comparingLong(Attempt::start))
                .toList()) {
            int lane = 0;
            while (lane < lanes.size() && end(lanes.get(lane)) > attempt.start()) {
                lane++;
            }
            if (lane == lanes.size()) {
                lanes.add(new ArrayList<>());
            }
            lanes.get(lane).add(attempt);
            laneOf.putIfAbsent(attempt.task(), lane);
        }
        chart.row(host, Math.max(1, lanes.size()), "", () -> {
            for (int lane = 0; lane < lanes.size(); lane++) {
                for (Attempt attempt : lanes.get(lane)) {
                    chart.bar(attempt, lane, attempt.task().stage(), inChain(attempt) ? "chain" : "");
                }
            }
            activities.forEach((task, its) -> {
                if (Words.host(task.host()).equals(host)) {
                    its.forEach(activity -> chart.underline(activity, laneOf.getOrDefault(task, 0)));
                }
            });
        });
    }

    private boolean inChain(Attempt attempt) {
        return attempt.task().stage().equals(PREFLIGHT) || chain.contains(attempt);
    }

    private void slowest(String heading, Set<Kind> kinds) {
        List<Activity> all = run.activities().stream()
                .filter(activity -> kinds.contains(activity.kind()))
                .sorted(Comparator.comparingLong(Activity::took).reversed())
                .toList();
        if (all.isEmpty()) {
            return;
        }
        long bytes = all.stream().mapToLong(Activity::bytes).sum();
        html.element("h3", heading)
                .element(
                        "p",
                        (all.size() > SLOWEST ? SLOWEST + " of " : "")
                                + all.size()
                                + (kinds.contains(Kind.WAIT)
                                        ? " on record. Only long waits are recorded, each up to its last report."
                                        : " on record, with " + PageWords.size(bytes) + " in all."),
                        "class",
                        "quiet")
                .open("table", "class", "list");
        all.stream().limit(SLOWEST).forEach(this::activity);
        html.close();
    }

    private void activity(Activity activity) {
        Task task = activity.task();
        html.open("tr")
                .element("td", PageWords.time(activity.took()), "class", "figure")
                .element(
                        "td",
                        activity.kind() == Kind.DOWNLOAD ? "download" : task.stage() + " on " + Words.host(task.host()))
                .element("td", activity.description());
        if (activity.kind() != Kind.WAIT) {
            String rate = activity.took() == 0 ? "" : PageWords.size(activity.bytes() * 1000 / activity.took()) + "/s";
            html.element("td", PageWords.size(activity.bytes()), "class", "figure")
                    .element("td", rate, "class", "figure");
        }
        html.close();
    }

    private String share(long millis) {
        return PageWords.time(millis) + " · " + Math.round(100.0 * millis / Math.max(1, run.length())) + "%";
    }

    private static long took(List<Attempt> attempts) {
        return attempts.stream().mapToLong(Attempt::took).sum();
    }

    private static long end(List<Attempt> lane) {
        return lane.get(lane.size() - 1).end();
    }
}
