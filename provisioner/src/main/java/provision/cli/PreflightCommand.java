package provision.cli;

import picocli.CommandLine.Command;
import provision.engine.Outcome;

@Command(
        name = "preflight",
        description = "Make every check that can be made beforehand; change nothing.",
        footer = {"  provision preflight -i hosts.yaml", "  provision preflight -i hosts.yaml --output json"})
final class PreflightCommand extends ClusterCommand {

    @Override
    public String typed() {
        return "provision preflight";
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Project project = workspace.readWithPasswords(workspace.playbook());
        Outcome outcome = workspace.run(project, mode(), task -> true, false, false);
        return outcome == Outcome.DONE
                ? session.end(0, options.appendTo("provision up"))
                : workspace.conclude(project, mode(), outcome);
    }
}
