package provision.cli;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import provision.diagnostic.Failure;
import provision.engine.Event;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.journal.JsonLine;
import provision.plan.Inspection;
import provision.ssh.ShellWords;
import provision.support.Archive;
import provision.support.Gathering;

@Command(
        name = "support-bundle",
        description = "Collect logs, facts and findings into one archive, with secrets masked.",
        footer = {"  provision support-bundle -i hosts.yaml", "  provision support-bundle evidence.tar.gz -i hosts.yaml"
        })
final class SupportBundleCommand extends ClusterCommand {
    private static final int RUNS = 10;
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "The archive to write (default: support-bundle-TIME.tar.gz).")
    @Nullable
    Path file;

    @Override
    public String typed() {
        return "provision support-bundle" + (file == null ? "" : " " + ShellWords.quote(file.toString()));
    }

    @Override
    public Request.Mode mode() {
        return Request.Mode.LOOK;
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Project read = workspace.readWithPasswords(workspace.playbook());
        Project project = new Project(
                read.cluster(),
                read.findings().stream().map(Inspection::lowered).toList(),
                read.stages(),
                read.hosts(),
                read.state());
        Path target = file != null
                ? file
                : Path.of("support-bundle-" + STAMP.format(workspace.clock().instant()) + ".tar.gz");
        Archive archive = new Archive(target, project.cluster(), workspace.secrets());
        Gathering gathering = new Gathering(archive);
        // A host that is lost half way fails the run, and what was collected is still worth having.
        if (workspace.run(project, gathering, Request.Mode.PREFLIGHT, false) == Outcome.INTERRUPTED) {
            return session.interrupted();
        }
        session.flush();
        if (gathering.reached().isEmpty()) {
            archive.missing("status.jsonl", "no host was reached; the latest run's journal says why");
        } else if (status(workspace, project.on(gathering.reached()), archive) == Outcome.INTERRUPTED) {
            return session.interrupted();
        }
        archive.addRuns(project.state().latestRuns(RUNS));
        archive.write(workspace.clock().instant());
        session.note("Wrote " + target + ", with " + gathering.reached().size() + " of "
                + project.hosts().size() + " hosts. Secrets are masked; names and addresses are not.");
        return session.end(0, null);
    }

    private static Outcome status(Workspace workspace, Project project, Archive archive) {
        List<String> lines = new CopyOnWriteArrayList<>();
        Outcome outcome = Outcome.FAILED;
        try {
            outcome = workspace.status(project, event -> {
                if (event instanceof Event.Found found) {
                    lines.add(JsonLine.finding(found.stage(), found.finding()).text());
                } else if (event instanceof Event.Finished) {
                    lines.add(JsonLine.of(event).text());
                }
            });
        } catch (Failure failure) {
            failure.findings()
                    .forEach(
                            finding -> lines.add(JsonLine.finding(null, finding).text()));
        }
        archive.add("status.jsonl", String.join("\n", lines));
        return Thread.currentThread().isInterrupted() ? Outcome.INTERRUPTED : outcome;
    }
}
