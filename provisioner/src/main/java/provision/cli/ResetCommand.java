package provision.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import provision.cluster.Role;
import provision.plan.Procedure;
import provision.reset.Reset;

@Command(
        name = "reset",
        description = "Remove what provision installed from the hosts, and only that.",
        footer = {"  provision reset -i hosts.yaml --dry-run", "  provision reset -i hosts.yaml --yes"})
final class ResetCommand extends ProcedureCommand.Asking {
    @Override
    String applying() {
        return "provision reset";
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new Reset();
    }

    @Override
    @Nullable
    String done(Project project, Session session) {
        boolean ended = project.cluster().with(Role.CONTROL_PLANE).stream()
                .allMatch(node -> project.hosts().contains(node.name()));
        if (ended) {
            project.state().forgetCluster();
            new KubeconfigFile(project.state()).forget(project.cluster(), session);
        }
        return null;
    }
}
