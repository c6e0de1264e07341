package provision.report;

import java.util.Base64;
import org.apache.commons.codec.digest.DigestUtils;
import provision.io.JarText;
import provision.journal.LogTail;
import provision.journal.RecordedRun;

/** One run as one HTML document, which runs nothing and loads nothing. */
final class Page {
    /** How a later report knows that it may replace the file, so it must not change. */
    static final String OPENING = "<!DOCTYPE html>\n<!-- provision report -->\n";

    private static final String HEAD = """
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" \
            content="default-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <style>%s</style>
            """;

    private Page() {}

    static String of(RecordedRun run) {
        PageHeader header = new PageHeader(run);
        // A browser hashes the style after it has normalised the line ends.
        String style = JarText.read("report.css").replace("\r\n", "\n");
        return OPENING
                + HEAD.formatted(Base64.getEncoder().encodeToString(DigestUtils.sha256(style)), style)
                + new Html().element("title", header.title()).markup()
                + "\n</head>\n"
                + body(run, header)
                + "\n</html>\n";
    }

    private static String body(RecordedRun run, PageHeader header) {
        Html html = new Html().open("body");
        header.write(html);
        html.open("main");
        boolean errors =
                run.findings().stream().anyMatch(found -> found.finding().blocks());
        if (errors) {
            section(html, "findings", "Findings", () -> PageFindings.write(html, run.findings()));
        }
        section(html, "grid", "Hosts and stages", () -> new PageGrid(run, html).write());
        section(html, "time", "Where the time went", () -> new PageTimeline(run, html).write());
        if (!errors) {
            section(html, "findings", "Findings", () -> PageFindings.write(html, run.findings()));
        }
        section(html, "changes", "Changes", () -> new PageChanges(run, html).write());
        section(html, "log", "Log", () -> log(html, run.log()));
        return html.close().close().markup();
    }

    private static void section(Html html, String id, String heading, Runnable content) {
        html.text("\n").open("section", "id", id).element("h2", heading);
        content.run();
        html.close();
    }

    private static void log(Html html, LogTail log) {
        if (log.text().isEmpty()) {
            html.element("p", "The run's log is missing or empty.", "class", "quiet");
            return;
        }
        String lines = Words.count(log.text().lines().count(), "line");
        html.details(
                        log.omitted() == 0
                                ? "run.log, " + lines
                                : "run.log, the last " + lines + "; the first " + PageWords.size(log.omitted())
                                        + " are left out",
                        "",
                        false)
                .element("pre", log.text())
                .close();
    }
}
