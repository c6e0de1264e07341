package provision.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.engine.Request;
import provision.journal.RecordedRun;
import provision.journal.StateFolder;
import provision.report.PageFile;

@Command(
        name = "report",
        description = "Write a run as one HTML page: results, timeline, findings and logs.",
        footer = {"  provision report -i hosts.yaml", "  provision report first.html -i hosts.yaml --run 1"})
final class ReportCommand extends ClusterCommand {
    private static final String COMMAND = "provision report";

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "The page to write (default: report.html in the run's folder).")
    @Nullable
    Path file;

    @Option(names = "--run", order = FIRST, paramLabel = "N", description = "The run's number (default: the latest).")
    @Nullable
    Integer number;

    /** Without FILE, which is what a finding asks to change. */
    @Override
    public String typed() {
        return COMMAND + (number == null ? "" : " --run " + number);
    }

    @Override
    public Request.Mode mode() {
        return Request.Mode.LOOK;
    }

    @Override
    public void validate() {
        options.validate(options.stateDir == null);
        if (Path.of("-").equals(file)) {
            throw new Failure(Finding.error("usage", "the page cannot go to stdout")
                    .fix("name a file, or leave it out; the command prints the page's path"));
        }
    }

    @Override
    public int run(Workspace workspace, Session session) {
        StateFolder state = options.stateDir == null
                ? StateFolder.beside(options.sources().get(0))
                : new StateFolder(options.stateDir);
        RecordedRun run = chosen(state);
        Path target = file == null ? run.folder().resolve("report.html") : file.toAbsolutePath();
        PageFile.write(run, target);
        session.note(target.toString());
        return session.end(0, null);
    }

    private RecordedRun chosen(StateFolder state) {
        List<Integer> numbers = reading(state::runNumbers);
        if (numbers.isEmpty()) {
            throw new Failure(noRuns(state));
        }
        int latest = numbers.get(numbers.size() - 1);
        int wanted = number == null ? latest : number;
        Optional<RecordedRun> run = reading(() -> state.run(wanted));
        if (run.isPresent()) {
            return run.get();
        }
        String range = numbers.size() == 1 ? "only run " + latest : "runs from " + numbers.get(0) + " to " + latest;
        Finding finding = Finding.error(
                        "report-no-run",
                        numbers.contains(wanted)
                                ? "run " + wanted + " has no journal that can be read"
                                : "there is no run " + wanted)
                .seen(state.root() + " holds " + range);
        throw new Failure(
                wanted == latest
                        ? finding.fix("name an earlier run with --run").then(COMMAND + " --help")
                        : finding.fix("name another with --run, or leave that out for the latest")
                                .then(COMMAND));
    }

    private Finding noRuns(StateFolder state) {
        boolean mistyped =
                options.stateDir == null && Files.notExists(options.sources().get(0));
        Finding finding = Finding.error("report-no-run", "no run has been recorded yet")
                .seen(state.root()
                        + (Files.exists(state.root()) ? " holds no runs" : " does not exist")
                        + (mistyped ? ", and neither does " + options.sources().get(0) : ""))
                .fix("give the same -i or --state-dir as the run had, or make a run first");
        return finding.then(mistyped || options.sources().isEmpty() ? COMMAND + " --help" : "provision preflight");
    }

    /** An unusable state folder has the same exit code in every command. */
    private <T> T reading(Supplier<T> step) {
        try {
            return step.get();
        } catch (Failure failure) {
            throw new Refusal(failure.findings().stream()
                    .map(finding -> finding.then(typed()))
                    .toList());
        }
    }
}
