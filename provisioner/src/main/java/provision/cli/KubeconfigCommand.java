package provision.cli;

import java.util.Optional;
import picocli.CommandLine.Command;
import provision.diagnostic.Finding;
import provision.engine.Outcome;
import provision.plan.Procedure;
import provision.stages.FetchCredentials;

@Command(
        name = "kubeconfig",
        description = "Write the admin kubeconfig to the state folder; change no host.",
        footer = {"  provision kubeconfig -i hosts.yaml", "  provision kubeconfig -i hosts.yaml --output json"})
final class KubeconfigCommand extends ProcedureCommand {
    @Override
    String applying() {
        return "provision kubeconfig";
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new FetchCredentials();
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Project project = project(workspace).onControlPlane();
        Outcome outcome = workspace.run(project, procedure(project, workspace), mode(), true);
        if (outcome == Outcome.INTERRUPTED) {
            return session.interrupted();
        }
        if (outcome != Outcome.DONE) {
            return session.end(outcome.exitCode(), session.again());
        }
        if (dryRun) {
            session.note("It would write " + project.state().kubeconfig().normalize() + ".");
            return session.end(0, options.appendTo(applying()));
        }
        session.flush();
        KubeconfigFile file = new KubeconfigFile(project.state());
        Optional<Finding> fault = file.fault();
        if (fault.isPresent()) {
            session.problem(fault.get(), null);
            return session.end(Outcome.FAILED.exitCode(), session.again());
        }
        session.reference().kubeconfig(file.path(), file.read());
        return session.end(0, file.hint(session));
    }
}
