package provision.cli;

import picocli.CommandLine.Command;
import provision.engine.Outcome;
import provision.engine.Request;

@Command(
        name = "status",
        description = "Check a cluster's health, and report drift; change nothing.",
        footer = {"  provision status -i hosts.yaml", "  provision status -i hosts.yaml --output json"})
final class StatusCommand extends ClusterCommand {

    @Override
    public String typed() {
        return "provision status";
    }

    @Override
    public Request.Mode mode() {
        return Request.Mode.STATUS;
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Outcome outcome =
                workspace.run(workspace.readWithPasswords(workspace.playbook()), mode(), task -> true, false, false);
        return outcome == Outcome.INTERRUPTED ? session.interrupted() : session.end(outcome.exitCode(), null);
    }
}
