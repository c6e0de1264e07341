package provision.cli;

import provision.diagnostic.Finding;
import provision.diagnostic.Redaction;
import provision.engine.Event;

/** Events and findings with the inventory's secrets masked, before any report or journal sees them. */
final class Redacted {
    private Redacted() {}

    static Finding finding(Finding finding, Redaction secrets) {
        return new Finding(
                finding.id(),
                finding.severity(),
                finding.host(),
                secrets.text(finding.message()),
                secrets.text(finding.evidence()),
                finding.from(),
                secrets.text(finding.fix()),
                finding.then(),
                finding.waived());
    }

    /** Findings are left to {@link #finding}. */
    static Event event(Event event, Redaction secrets) {
        if (event instanceof Event.Changed change) {
            return new Event.Changed(
                    change.stage(), change.host(), secrets.text(change.description()), secrets.diff(change.diff()));
        }
        if (event instanceof Event.Waiting wait) {
            return new Event.Waiting(wait.stage(), wait.host(), secrets.text(wait.description()), wait.waited());
        }
        if (event instanceof Event.Finished end) {
            return new Event.Finished(end.stage(), end.host(), end.result(), end.took(), secrets.text(end.reason()));
        }
        if (event instanceof Event.Command command) {
            return new Event.Command(command.host(), secrets.text(command.line()), command.probe());
        }
        if (event instanceof Event.Sending file) {
            return new Event.Sending(
                    file.stage(),
                    file.host(),
                    secrets.text(file.description()),
                    file.done(),
                    file.total(),
                    file.took(),
                    file.ended());
        }
        return event;
    }
}
