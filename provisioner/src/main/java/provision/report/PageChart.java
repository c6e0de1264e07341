package provision.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import provision.engine.Result;
import provision.journal.RecordedRun;
import provision.journal.RecordedRun.Activity;
import provision.journal.RecordedRun.Attempt;

/** Draws rows of bars against a run's time. They are SVG because the page's policy forbids style attributes. */
final class PageChart {
    private static final int LANE = 24;
    private static final int BAR = 16;
    private static final int COLOURS = 11;
    private static final int MOST_TICKS = 9;
    /** About how much of a row's width a letter takes. */
    private static final double LETTER = 0.0078;

    private static final List<Long> STEPS = List.of(
            10L,
            20L,
            50L,
            100L,
            200L,
            500L,
            1000L,
            2000L,
            5000L,
            10_000L,
            15_000L,
            30_000L,
            60_000L,
            120_000L,
            300_000L,
            600_000L,
            900_000L,
            1_800_000L);
    private static final long HOUR = 3_600_000;

    private final Html html;
    private final List<String> stages;
    private final long length;
    private final long step;

    PageChart(RecordedRun run, Html html) {
        this.html = html;
        stages = run.stages();
        length = Math.max(1, run.length());
        long least = length / MOST_TICKS;
        step = STEPS.stream().filter(round -> round > least).findFirst().orElse((least / HOUR + 1) * HOUR);
    }

    void axis() {
        html.open("div", "class", "row axis").element("div", "").open("svg", "height", "18");
        // A label at the very end would run into the next column.
        ticks().filter(tick -> tick < length * 0.97)
                .forEach(tick -> html.element("text", tickLabel(tick), "x", percent(tick), "y", "13"));
        html.close().element("div", "").close();
    }

    /** A label, the bars that {@code draw} adds, and a figure. */
    void row(String label, int lanes, String figure, Runnable draw) {
        html.text("\n").open("div", "class", "row").element("div", label);
        html.open("svg", "height", String.valueOf(lanes * LANE + 2));
        ticks().forEach(tick -> html.element("line", "", "x1", percent(tick), "x2", percent(tick), "y2", "100%"));
        draw.run();
        html.close().element("div", figure, "class", "figure").close();
    }

    /** The label is left out if it would not fit. */
    void bar(Attempt attempt, int lane, String label, String style) {
        boolean failed = attempt.result() == Result.FAILED;
        String look = failed ? "failed" : colour(attempt.task().stage()) + (attempt.result() == null ? " cut" : "");
        String tip = attempt.task().stage() + " on " + Words.host(attempt.task().host()) + ": "
                + PageWords.result(attempt.result()) + ", " + PageWords.time(attempt.took()) + ", from "
                + PageWords.time(attempt.start()) + (attempt.reason().isEmpty() ? "" : "; " + attempt.reason());
        rectangle("bar " + look + " " + style, attempt.start(), attempt.end(), lane * LANE + 3, BAR, tip);
        String text = failed ? (label + " failed").strip() : label;
        if (!text.isEmpty() && (text.length() + 1) * LETTER * length <= attempt.took()) {
            html.element("text", text, "x", percent(attempt.start()), "dx", "4", "y", "" + (lane * LANE + 15));
        }
    }

    /** A thin line under the bar of its task. */
    void underline(Activity activity, int lane) {
        String kind = activity.kind().name().toLowerCase(Locale.ROOT);
        String y = String.valueOf(lane * LANE + BAR + 6);
        html.open(
                        "line",
                        "class",
                        kind,
                        "x1",
                        percent(activity.start()),
                        "x2",
                        percent(activity.end()),
                        "y1",
                        y,
                        "y2",
                        y)
                .element("title", kind + ", " + PageWords.time(activity.took()) + ": " + activity.description())
                .close();
    }

    void legend() {
        html.open("p", "class", "legend");
        stages.forEach(stage -> key(stage, "bar " + colour(stage)));
        html.close().open("p", "class", "legend");
        key("in the chain", "bar plain chain");
        key("failed", "bar failed");
        key("unfinished", "bar plain cut");
        stroke("upload or download", "upload");
        stroke("wait", "wait");
        html.close();
    }

    private void key(String name, String style) {
        html.open("span").open("svg", "width", "20", "height", "12");
        html.element("rect", "", "class", style, "width", "20", "height", "12");
        html.close().text(name).close();
    }

    private void stroke(String name, String style) {
        html.open("span").open("svg", "width", "20", "height", "12");
        html.element("line", "", "class", style, "x2", "20", "y1", "6", "y2", "6");
        html.close().text(name).close();
    }

    private void rectangle(String style, long start, long end, int y, int height, String tip) {
        // The shortest task must still be there to point at.
        String width = percent(Math.max(end - start, length / 400));
        html.open("rect", "class", style, "x", percent(start), "width", width, "y", "" + y, "height", "" + height)
                .element("title", tip)
                .close();
    }

    private String colour(String stage) {
        return "s" + Math.floorMod(stages.indexOf(stage), COLOURS);
    }

    private LongStream ticks() {
        return LongStream.rangeClosed(0, length / step).map(index -> index * step);
    }

    private String tickLabel(long tick) {
        return step < 100
                ? tick + "ms"
                : PageWords.time(tick).replace(".0s", "s").replaceAll(" 00[sm]", "");
    }

    private String percent(long millis) {
        return String.format(Locale.ROOT, "%.2f%%", 100.0 * millis / length);
    }
}
