package provision.cli;

import picocli.CommandLine.Command;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.plan.Procedure;

@Command(name = "restore", hidden = true)
final class RestoreCommand extends ProcedureCommand.Asking {
    @Override
    String applying() {
        return "provision restore";
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        throw new Failure(Finding.error("usage", "this version cannot do that yet"));
    }
}
