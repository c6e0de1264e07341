package provision.explain;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;

/**
 * What a pasted log shows.
 *
 * @param findings the likeliest cause first; empty if nothing in it is known to be wrong
 * @param lines how many lines it has, up to the last that is not blank
 */
public record LogExplanation(List<Finding> findings, long lines) {
    private static final int FATAL_LINES = 5;

    public static LogExplanation of(InputStream log) throws IOException {
        LogScan scan = new LogScan(Signatures.load());
        Deque<String> fatal = new ArrayDeque<>();
        AtomicLong lines = new AtomicLong();
        boolean text = LogText.read(log, (line, number) -> {
            scan.add(line, number);
            lines.set(number);
            if (LogExcerpt.isFatal(line)) {
                fatal.add("line " + number + ": " + LogExcerpt.cut(line));
                if (fatal.size() > FATAL_LINES) {
                    fatal.remove();
                }
            }
        });
        if (!text) {
            throw new Failure(Finding.error("file-encoding", "the log is not text")
                    .seen("it begins like a program, an archive, an image or a binary journal")
                    .fix("unpack it first; a journal file becomes text with `journalctl --file FILE`"));
        }
        List<LogScan.Match> matches = scan.finish();
        boolean caused = matches.stream().anyMatch(match -> match.signature().rank() == Signature.Rank.CAUSE);
        List<Finding> findings = new ArrayList<>();
        for (LogScan.Match match : matches) {
            // A guess adds nothing once the log has shown a cause.
            if (!caused || match.signature().rank() != Signature.Rank.LEAD) {
                findings.add(finding(match));
            }
        }
        if (matches.isEmpty() && !fatal.isEmpty()) {
            findings.add(
                    Finding.unknown("log-unrecognised", "no known failure was recognised, but these lines look fatal")
                            .seen(String.join("\n", fatal))
                            .fix("start from the first of them, and from what the log says just before it"));
        }
        return new LogExplanation(List.copyOf(findings), lines.get());
    }

    private static Finding finding(LogScan.Match match) {
        Signature signature = match.signature();
        List<String> seen = new ArrayList<>();
        match.lines().forEach(quote -> seen.add("line " + quote.number() + ": " + quote.text()));
        if (match.times() > match.lines().size()) {
            seen.add("(" + match.times() + " times in all)");
        }
        seen.add(signature.cause());
        String kind =
                switch (signature.rank()) {
                    case CAUSE -> "";
                    case LEAD -> " (a lead: the log does not prove it)";
                    case SYMPTOM -> " (a symptom, not the cause)";
                };
        Severity severity = signature.rank() == Signature.Rank.CAUSE ? Severity.ERROR : Severity.WARNING;
        return Finding.of(signature.id(), severity, signature.summary() + kind)
                .seen(String.join("\n", seen))
                .fix(signature.fix());
    }
}
