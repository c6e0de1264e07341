package provision.cli;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.Task;
import provision.journal.JournalHistory;
import provision.plan.Up;

@Command(
        name = "retry",
        description = "Run again the stages that failed, only where they failed.",
        footer = {"  provision retry -i hosts.yaml", "  provision retry -i hosts.yaml --limit node2"})
final class RetryCommand extends ClusterCommand {
    @Option(
            names = {"-y", "--yes"},
            order = FIRST,
            description = "Drain nodes, or go back to an older version, without asking.")
    boolean yes;

    @Override
    public String typed() {
        return "provision retry" + (yes ? " --yes" : "");
    }

    @Override
    public Request.Mode mode() {
        return Request.Mode.APPLY;
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Project project = workspace.read(workspace.playbook());
        JournalHistory history = workspace.history(project);
        Set<Task> everFailed = Set.copyOf(history.failed());
        List<Task> failed = project.tasks().stream()
                .filter(everFailed::contains)
                .filter(project::withinLimit)
                .toList();
        if (failed.isEmpty() && history.lastWasRefused()) {
            return preflightAgain(project, workspace, session);
        }
        if (failed.isEmpty()) {
            return nothingToRetry(project, history, workspace, session);
        }
        session.note("Retrying " + String.join("; ", Remainder.describe(failed)) + ".");
        Project target = workspace.withPasswords(project).on(hosts(project, failed, history));
        Outcome outcome = workspace.run(target, mode(), Set.copyOf(failed)::contains, true, yes);
        return workspace.conclude(project, mode(), outcome);
    }

    private int preflightAgain(Project project, Workspace workspace, Session session) {
        session.note("The last run stopped in preflight, before any stage, so preflight runs again.");
        session.limitTo(Request.Mode.PREFLIGHT);
        Outcome outcome = workspace.run(workspace.withPasswords(project), Up.PROCEDURE, Request.Mode.PREFLIGHT, false);
        return outcome == Outcome.DONE
                ? session.end(0, options.appendTo("provision up"))
                : workspace.conclude(project, Request.Mode.PREFLIGHT, outcome);
    }

    private int nothingToRetry(Project project, JournalHistory history, Workspace workspace, Session session) {
        if (history.isEmpty()) {
            session.note("Nothing to retry: no run of \"up\" is recorded in "
                    + project.state().root() + ".");
            return session.end(0, options.appendTo("provision up"));
        }
        session.note("Nothing to retry: no stage failed" + (options.limit == null ? "." : " within --limit."));
        return workspace.conclude(project, mode(), Outcome.DONE);
    }

    /** With those on which the last preflight failed, so that it is not passed by leaving them out. */
    private static Set<String> hosts(Project project, List<Task> failed, JournalHistory history) {
        Set<String> hosts = new LinkedHashSet<>(project.hosts());
        hosts.retainAll(history.refusedOn());
        for (Task task : failed) {
            if (task.host() == null) {
                return project.hosts();
            }
            hosts.add(task.host());
        }
        return hosts;
    }
}
