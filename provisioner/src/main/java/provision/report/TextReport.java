package provision.report;

import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Result;

/** Plain lines for a person. Preflight's findings wait until it ends, so that equal ones can be grouped. */
public final class TextReport implements Report {
    private final Transcript transcript;
    private final Consumer<String> err;
    private final Sparse sparse = new Sparse();
    private final List<Finding> preflightFindings = new ArrayList<>();
    private final Map<Finding, String> firstSeenOn = new HashMap<>();
    private final Recap recap = new Recap();
    private boolean ran;
    private boolean refused;

    /** Findings are held back for grouping only once hosts are being asked. */
    private boolean begun;

    /** When single changes are shown. */
    public enum Changes {
        HIDDEN,
        AS_THEY_HAPPEN,
        /** Under the stage's line, so that the diffs of parallel hosts do not mix. */
        PER_TASK
    }

    /** Each sink takes text without its final newline. {@code err} gets the problems that belong to no stage. */
    public TextReport(Consumer<String> out, Consumer<String> err, Changes changes, RemoteCommands commands) {
        this.transcript = new Transcript(out, changes, commands);
        this.err = err;
    }

    /** The report that takes over from this one, before its first event, on a screen that is open. */
    public Report live(Screen screen, Clock clock) {
        return new LiveReport(this, transcript, screen, clock);
    }

    @Override
    public void event(Event event) {
        if (event instanceof Event.Fetching fetching) {
            if (sparse.admits(fetching.progress())) {
                transcript.print(DownloadLines.line(fetching.progress()));
            }
            return;
        }
        if (event instanceof Event.Command || event instanceof Event.Sending) {
            transcript.remote(event);
            return;
        }
        ran = true;
        begun |= event instanceof Event.Started
                || (event instanceof Event.Found found && !found.finding().id().startsWith("setting-"));
        if (event instanceof Event.Found found) {
            found(found);
        } else if (event instanceof Event.Started started && !started.stage().equals(Transcript.PREFLIGHT)) {
            endPreflight();
        } else if (event instanceof Event.Changed changed) {
            transcript.changed(changed);
        } else if (event instanceof Event.Waiting waiting) {
            transcript.waiting(waiting);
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
            transcript.blank();
        }
        transcript.print(text);
    }

    @Override
    public void flush() {
        endPreflight();
    }

    @Override
    public void stages(List<StageListing> stages) {
        for (StageListing stage : stages) {
            transcript.print(String.format("%-14s %s", stage.name(), stage.summary()));
            Map<String, List<String>> hostsByResult = new LinkedHashMap<>();
            for (StageListing.LastResult last : stage.results()) {
                Result result = last.result();
                hostsByResult
                        .computeIfAbsent(result == null ? "never run" : result.label(), key -> new ArrayList<>())
                        .add(Words.host(last.host()));
            }
            hostsByResult.forEach((result, hosts) ->
                    transcript.print(String.format("  %-12s %s", result + ":", String.join(", ", hosts))));
        }
    }

    @Override
    public void end(Summary summary) {
        endPreflight();
        transcript.unfinished();
        recap.conclude(recap.perHost(), summary, ran, transcript);
    }

    private void found(Event.Found found) {
        Finding finding = found.finding();
        if (found.stage().equals(Transcript.PREFLIGHT)) {
            if (begun) {
                preflightFindings.add(finding);
            } else {
                transcript.block(FindingGroup.of(List.of(finding)).get(0).text());
            }
            refused |= finding.blocks();
            return;
        }
        endPreflight();
        String host = Words.host(finding.host());
        String earlier = firstSeenOn.putIfAbsent(finding.on(null), host);
        if (earlier == null) {
            transcript.block(FindingGroup.of(List.of(finding)).get(0).text());
        } else if (!earlier.equals(host)) {
            transcript.block(
                    FindingGroup.headline(finding) + "\n  hosts: " + host + " (the same as on " + earlier + ", above)");
        }
    }

    private void finished(Event.Finished finished) {
        if (finished.stage().equals(Transcript.PREFLIGHT)) {
            transcript.checked(finished);
            return;
        }
        endPreflight();
        recap.add(finished);
        transcript.finished(finished);
    }

    private void endPreflight() {
        FindingGroup.of(preflightFindings).forEach(group -> transcript.block(group.text()));
        transcript.endPreflight(refused);
        preflightFindings.clear();
        refused = false;
    }
}
