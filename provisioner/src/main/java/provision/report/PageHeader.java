package provision.report;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import provision.diagnostic.Severity;
import provision.engine.Outcome;
import provision.engine.Result;
import provision.journal.RecordedRun;

/** The top of the page: what was run, how it ended, and how far the record can be trusted. */
record PageHeader(RecordedRun run) {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    String title() {
        return "provision run " + run.number() + ": " + verdict();
    }

    void write(Html html) {
        Integer exit = run.exit();
        html.open("header", "class", exit == null ? "unfinished" : Outcome.isSuccess(exit) ? "ok" : "failed")
                .element("p", "provision, run " + run.number(), "class", "quiet")
                .element("h1", verdict())
                .element("code", run.command())
                .open("dl", "class", "facts");
        fact(html, "Began", STAMP.format(run.began()));
        fact(html, "Took", (exit == null ? "at least " : "") + PageWords.time(run.length()));
        fact(html, "Hosts", hosts());
        fact(html, "Errors", findings(Severity.ERROR));
        fact(html, "Warnings", findings(Severity.WARNING));
        fact(html, "Exit code", Objects.toString(exit, "none"));
        html.close();
        caveats(html);
        html.open("nav")
                .element("a", "Hosts and stages", "href", "#grid")
                .element("a", "Time", "href", "#time")
                .element("a", "Findings", "href", "#findings")
                .element("a", "Changes", "href", "#changes")
                .element("a", "Log", "href", "#log")
                .close()
                .close();
    }

    private void caveats(Html html) {
        if (run.exit() == null) {
            html.element("p", "The journal has no end: the run was killed, or was still going when this was written.");
        }
        if (run.unreadableLines() > 0) {
            html.element("p", Words.count(run.unreadableLines(), "line") + " of the journal could not be read.");
        }
        if (run.clockSteppedBack()) {
            html.element("p", "The clock was set back during the run, so times that span that moment are too short.");
        }
    }

    private String verdict() {
        Integer exit = run.exit();
        if (exit == null) {
            return "Unfinished";
        }
        return exit == Outcome.HELD.exitCode() ? "Another run held the hosts" : Verdict.of(exit, run.mode(), this::any);
    }

    private boolean any(Result result) {
        return run.attempts().stream().anyMatch(attempt -> attempt.result() == result);
    }

    private long hosts() {
        return run.attempts().stream()
                .map(attempt -> attempt.task().host())
                .filter(Objects::nonNull)
                .distinct()
                .count();
    }

    private long findings(Severity severity) {
        return run.findings().stream()
                .filter(found -> found.finding().severity() == severity)
                .count();
    }

    private static void fact(Html html, String name, Object value) {
        html.open("div").element("dt", name).element("dd", value.toString()).close();
    }
}
