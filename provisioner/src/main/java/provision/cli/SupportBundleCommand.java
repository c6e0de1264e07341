package provision.cli;

import picocli.CommandLine.Command;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.plan.Procedure;

@Command(name = "support-bundle", hidden = true)
final class SupportBundleCommand extends ProcedureCommand {
    @Override
    String applying() {
        return "provision support-bundle";
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        throw new Failure(Finding.error("usage", "this version cannot do that yet"));
    }
}
