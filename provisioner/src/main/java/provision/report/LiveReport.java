package provision.report;

import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Task;

/** A run on a terminal: a grid that moves, headlines above it as they happen, and the findings in full at the end. */
final class LiveReport implements Report {
    /** Messages that name their host would otherwise give a headline for each. */
    private static final int HEADLINES_PER_ID = 3;

    private static final int MOST_REASONS = 6;

    private final Report plain;
    private final Transcript transcript;
    private final Screen screen;
    private final Footer footer;
    private final Recap recap = new Recap();
    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, Set<String>> headlines = new HashMap<>();
    private boolean ran;
    private boolean staged;
    private boolean moving;

    /** @param plain shows what is no part of a run; it shares the transcript */
    LiveReport(Report plain, Transcript transcript, Screen screen, Clock clock) {
        this.plain = plain;
        this.transcript = transcript;
        this.screen = screen;
        footer = new Footer(clock);
        move();
    }

    @Override
    public void event(Event event) {
        if (event instanceof Event.Waiting waiting && waiting.stage().equals("stop")) {
            transcript.waiting(waiting);
            return;
        }
        footer.add(event);
        if (event instanceof Event.Command || event instanceof Event.Sending) {
            transcript.remote(event);
            return;
        }
        move();
        if (event instanceof Event.Fetching fetching) {
            if (DownloadLines.isOver(fetching.progress())) {
                transcript.print(DownloadLines.line(fetching.progress()));
            }
            return;
        }
        ran = true;
        if (event instanceof Event.Planned) {
            staged = true;
            findings.forEach(this::announce);
            endPreflight();
        } else if (event instanceof Event.Found found) {
            findings.add(found.finding());
            if (staged) {
                announce(found.finding());
            }
        } else if (event instanceof Event.Changed changed) {
            transcript.changed(changed);
        } else if (event instanceof Event.Finished finished) {
            finished(finished);
        }
    }

    @Override
    public void problem(Finding finding) {
        flush();
        plain.problem(finding);
    }

    @Override
    public void note(String text) {
        flush();
        if (ran) {
            transcript.blank();
        }
        transcript.print(text);
    }

    /** Commands speak for themselves only once the engine has ended, or before it asks, so the grid is final. */
    @Override
    public void flush() {
        if (!moving) {
            return;
        }
        moving = false;
        screen.hide();
        transcript.unfinished();
        paragraph(footer.last(screen.room().columns()));
        List<String> reasons = new ArrayList<>(footer.reasons());
        if (reasons.size() > MOST_REASONS) {
            List<String> rest = reasons.subList(MOST_REASONS - 1, reasons.size());
            String others = "and " + rest.size() + " other reasons, which are in the run's log";
            rest.clear();
            reasons.add(others);
        }
        paragraph(reasons);
        FindingGroup.of(findings).forEach(group -> transcript.block(group.text()));
        endPreflight();
        findings.clear();
    }

    @Override
    public void stages(List<StageListing> stages) {
        flush();
        plain.stages(stages);
    }

    @Override
    public void end(Summary summary) {
        flush();
        recap.conclude(recap.folded(), summary, ran, transcript);
    }

    private void move() {
        if (!moving) {
            moving = true;
            screen.show(footer::lines);
        }
    }

    private void finished(Event.Finished finished) {
        if (finished.stage().equals(Transcript.PREFLIGHT)) {
            transcript.checked(finished);
            return;
        }
        recap.add(finished);
        Task task = new Task(finished.stage(), finished.host());
        if (!footer.shows(task) || transcript.holdsChanges(task)) {
            transcript.finished(finished);
        }
    }

    private void announce(Finding finding) {
        String headline = FindingGroup.headline(finding);
        Set<String> shown =
                headlines.computeIfAbsent(finding.severity().label() + finding.id(), key -> new HashSet<>());
        if (shown.size() < HEADLINES_PER_ID && shown.add(headline)) {
            List<String> hosts = findings.stream()
                    .filter(other ->
                            other.id().equals(finding.id()) && other.message().equals(finding.message()))
                    .map(other -> Words.host(other.host()))
                    .distinct()
                    .toList();
            transcript.print((finding.host() == null ? "" : Printable.line(Words.hosts(hosts)) + ": ") + headline);
        }
    }

    private void endPreflight() {
        transcript.endPreflight(findings.stream().anyMatch(Finding::blocks));
    }

    private void paragraph(List<String> lines) {
        if (!lines.isEmpty()) {
            transcript.blank();
            lines.forEach(transcript::painted);
        }
    }
}
