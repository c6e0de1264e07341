package provision.cli;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import provision.engine.JournalHistory;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.Task;

@Command(
        name = "retry",
        description = "Run again the stages that failed, only where they failed.",
        footer = {"  provision retry -i hosts.yaml", "  provision retry -i hosts.yaml --limit node2"})
final class RetryCommand implements Action {
    @Mixin
    CommonOptions options = new CommonOptions();

    @Override
    public CommonOptions options() {
        return options;
    }

    @Override
    public String typed() {
        return "provision retry";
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
        if (failed.isEmpty()) {
            return nothingToRetry(project, history, workspace, session);
        }
        session.note("Retrying " + String.join("; ", Remainder.describe(failed)) + ".");
        Project target = workspace.withPasswords(project).on(hosts(project, failed));
        Outcome outcome = workspace.run(target, mode(), Set.copyOf(failed)::contains, true);
        return workspace.conclude(project, mode(), outcome);
    }

    private int nothingToRetry(Project project, JournalHistory history, Workspace workspace, Session session) {
        if (history.isEmpty()) {
            session.note("Nothing to retry: no run of \"up\" is recorded in "
                    + project.state().root() + ".");
            return session.end(0, options.appendTo("provision up"));
        }
        if (history.lastWasRefused()) {
            session.note("Nothing to retry: the last run was refused in preflight, before any stage.");
            return session.end(0, options.appendTo("provision up"));
        }
        session.note("Nothing to retry: no stage failed" + (options.limit == null ? "." : " within --limit."));
        return workspace.conclude(project, mode(), Outcome.DONE);
    }

    private static Set<String> hosts(Project project, List<Task> failed) {
        Set<String> hosts = new LinkedHashSet<>();
        for (Task task : failed) {
            if (task.host() == null) {
                return project.hosts();
            }
            hosts.add(task.host());
        }
        return hosts;
    }
}
