package provision.cli;

import picocli.CommandLine.Command;
import provision.maintenance.Defrag;
import provision.plan.Procedure;

@Command(
        name = "defrag",
        description = "Compact and defragment etcd, and clear a space alarm.",
        footer = {"  provision defrag -i hosts.yaml"})
final class DefragCommand extends ProcedureCommand {
    @Override
    String applying() {
        return "provision defrag";
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new Defrag();
    }
}
