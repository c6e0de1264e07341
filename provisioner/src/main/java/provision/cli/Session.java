package provision.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Redaction;
import provision.diagnostic.Severity;
import provision.engine.Event;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.Result;
import provision.journal.Journal;
import provision.journal.StateFolder;
import provision.plan.Procedure;
import provision.plan.Up;
import provision.report.ExecReport;
import provision.report.InventoryReport;
import provision.report.JsonReport;
import provision.report.Printable;
import provision.report.Reference;
import provision.report.RemoteCommands;
import provision.report.Report;
import provision.report.Screen;
import provision.report.StageListing;
import provision.report.Summary;
import provision.report.TextReport;
import provision.ssh.Output;

/**
 * Everything that one command says. Findings get their next command here, and go to the screen, the journal and the
 * log. It ends once, whether the command or Ctrl-C gets there first, and is silent afterwards.
 */
final class Session {
    static final String PREFLIGHT = "preflight";

    private final Surroundings surroundings;
    private final Instant began;
    private final List<Report> reports = new ArrayList<>();
    private CommonOptions options = new CommonOptions();
    private String command = "provision --help";
    private Request.Mode mode = Request.Mode.PREFLIGHT;
    private @Nullable Journal journal;
    private Redaction redaction = new Redaction();
    private int errors;
    private int warnings;
    private int changed;
    private boolean ended;
    private boolean watched;
    private boolean changing;
    /** Whether the command can only be repeated as a whole, with no {@code preflight} or {@code retry} of its own. */
    private boolean whole;

    /** The format is known before the arguments are parsed, so that a usage error is JSON too. */
    Session(Surroundings surroundings, boolean json) {
        this.surroundings = surroundings;
        began = surroundings.clock().instant();
        reports.add(screen(json));
    }

    synchronized void start(Action action) {
        command = action.typed();
        mode = action.mode();
        options = action.options();
        whole = action instanceof ProcedureCommand;
        reports.set(0, screen(options.output.equals("json")));
    }

    /** For a command that finds out that it will not go as far as it might. */
    synchronized void limitTo(Request.Mode lesser) {
        mode = lesser;
    }

    synchronized void recordIn(StateFolder state, Procedure procedure) {
        Journal opened = procedure.equals(Up.PROCEDURE) || mode != Request.Mode.APPLY
                ? state.begin(again(), mode, surroundings.clock())
                : state.begin(again(), procedure.name(), surroundings.clock());
        journal = opened;
        opened.log(again());
        reports.add(new TextReport(opened::log, opened::log, changes(true), RemoteCommands.WITHOUT_PROBES));
        goLive();
    }

    synchronized void conceal(Redaction secrets) {
        redaction = secrets;
    }

    synchronized String command() {
        return command;
    }

    /** The command that repeats this one. */
    synchronized String again() {
        return options.appendTo(command);
    }

    synchronized void event(Event event) {
        goLive();
        Event shown = Redacted.event(event, redaction);
        if (event instanceof Event.Found found) {
            shown = new Event.Found(found.stage(), admit(found.finding(), usualNext(found)));
        } else if (event instanceof Event.Finished finished
                && (finished.result() == Result.CHANGED || finished.result() == Result.WOULD_CHANGE)) {
            changed++;
        } else if (event instanceof Event.Started started && !started.stage().equals(PREFLIGHT)) {
            changing = mode == Request.Mode.APPLY;
        }
        if (journal != null) {
            journal.add(shown);
        }
        for (Report report : reports) {
            report.event(shown);
        }
    }

    synchronized void problem(Finding finding, @Nullable String usualNext) {
        Finding shown = admit(finding, usualNext);
        reports.forEach(report -> report.problem(shown));
    }

    /** Shows what is being held back, so that a question can follow it. */
    synchronized void flush() {
        reports.forEach(Report::flush);
    }

    synchronized void note(String text) {
        reports.forEach(report -> report.note(redaction.values(text)));
    }

    /** A remark that must stay out of a file into which stdout is sent. */
    synchronized void aside(String text) {
        surroundings.err().accept(text);
    }

    synchronized void stages(List<StageListing> stages) {
        reports.forEach(report -> report.stages(stages));
    }

    /** The report of a command that looks something up. */
    synchronized Reference reference() {
        return new Reference(surroundings.out(), options.output.equals("json"));
    }

    synchronized InventoryReport inventory() {
        return new InventoryReport(surroundings.out(), options.output.equals("json"));
    }

    synchronized void executed(Map<String, Output> outputs) {
        Map<String, Output> shown = new LinkedHashMap<>();
        outputs.forEach((host, output) -> shown.put(
                host,
                new Output(output.status(), redaction.values(output.stdout()), redaction.values(output.stderr()))));
        new ExecReport(surroundings.out(), options.output.equals("json")).show(shown);
    }

    /** Whether a stage has changed something, or in a dry run would. */
    synchronized boolean hasChanged() {
        return changed > 0;
    }

    synchronized void explained(List<Finding> findings) {
        reference()
                .findings(findings.stream().map(finding -> admit(finding, null)).toList());
    }

    synchronized void trace(String line) {
        String printable = Printable.of(redaction.text(line));
        if (journal != null) {
            journal.log(printable);
        }
        if (options.verbose.length > 1 && !ended) {
            surroundings.err().accept(printable);
        }
    }

    /** Reports a fault of our own. Its message may quote anything, so only the private log gets it. */
    synchronized void crashed(Throwable fault) {
        StringWriter trace = new StringWriter();
        fault.printStackTrace(new PrintWriter(trace));
        problem(
                Finding.error("internal-error", "provision hit a fault of its own")
                        .seen(fault.getClass().getSimpleName() + "; " + keep(trace.toString()))
                        .fix("run the command again, which is safe; if it recurs, report it with that file"),
                command);
    }

    /** Whether the stages of a run that may change hosts have begun. */
    synchronized boolean isChanging() {
        return changing;
    }

    synchronized int interrupted() {
        if (mode == Request.Mode.APPLY && journal != null) {
            note(
                    changing
                            ? "The run stopped part way. The same command again goes on from what the hosts have."
                            : "The run stopped before it had changed anything.");
        }
        return end(Outcome.INTERRUPTED.exitCode(), again());
    }

    synchronized int end(int exitCode, @Nullable String next) {
        Journal open = journal;
        if (open != null) {
            open.gap().ifPresent(gap -> problem(gap, null));
        }
        Duration took = Duration.between(began, surroundings.clock().instant());
        Summary summary = new Summary(
                mode, exitCode, errors, warnings, changed, took, next, open == null ? null : open.logFile());
        reports.forEach(report -> report.end(summary));
        reports.clear();
        ended = true;
        if (open != null) {
            open.end(exitCode);
        }
        return exitCode;
    }

    private String keep(String trace) {
        if (journal != null) {
            journal.log(redaction.text(trace));
            return "the details are in " + journal.logFile();
        }
        try {
            return "the details are in "
                    + Files.writeString(Files.createTempFile("provision-", ".log"), redaction.text(trace));
        } catch (IOException e) {
            return "the details could not be saved: " + e.getMessage();
        }
    }

    private @Nullable String usualNext(Event.Found found) {
        if (whole) {
            return found.finding().blocks() ? command : null;
        }
        if (found.stage().equals(PREFLIGHT)) {
            Finding finding = found.finding();
            return finding.severity() == Severity.INFO || finding.waived() ? null : "provision preflight";
        }
        // A warning fails no stage, so retry would have nothing to run.
        if (!found.finding().blocks()) {
            return null;
        }
        return mode == Request.Mode.APPLY ? "provision retry" : command;
    }

    private Finding admit(Finding found, @Nullable String usualNext) {
        Finding finding = Redacted.finding(found, redaction);
        errors += finding.severity() == Severity.ERROR ? 1 : 0;
        warnings += finding.severity() == Severity.WARNING ? 1 : 0;
        String then = finding.then() == null ? usualNext : finding.then();
        Finding shown = finding.blocks() && options.skipChecks.contains(finding.id())
                ? finding.fix(finding.fix() + "\n--skip-check cannot waive this: the run cannot go on without it")
                : finding;
        return then == null ? shown : shown.then(options.appendTo(then));
    }

    private Report screen(boolean json) {
        TextReport.Changes changes = changes(options.verbose.length > 0);
        RemoteCommands commands = options.verbose.length > 0 ? RemoteCommands.ALL : RemoteCommands.HIDDEN;
        return json
                ? new JsonReport(surroundings.out(), changes != TextReport.Changes.HIDDEN, commands)
                : new TextReport(surroundings.out(), surroundings.err(), changes, commands);
    }

    /** Left until there is a run to watch, because asking the terminal takes time. */
    private void goLive() {
        Screen screen = surroundings.screen();
        if (!watched && !ended && screen != null && reports.get(0) instanceof TextReport plain && screen.open()) {
            reports.set(0, plain.live(screen, surroundings.clock()));
        }
        watched = true;
    }

    private TextReport.Changes changes(boolean verbose) {
        if (mode == Request.Mode.DRY_RUN) {
            return TextReport.Changes.PER_TASK;
        }
        return verbose ? TextReport.Changes.AS_THEY_HAPPEN : TextReport.Changes.HIDDEN;
    }
}
