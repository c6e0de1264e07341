package provision.cli;

import picocli.CommandLine.Command;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.plan.Procedure;

@Command(name = "upgrade", hidden = true)
final class UpgradeCommand extends ProcedureCommand.Asking {
    @Override
    String applying() {
        return "provision upgrade";
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        throw new Failure(Finding.error("usage", "this version cannot do that yet"));
    }
}
