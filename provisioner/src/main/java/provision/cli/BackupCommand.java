package provision.cli;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import provision.backup.Backup;
import provision.plan.Procedure;
import provision.ssh.ShellWords;

@Command(
        name = "backup",
        description = "Save an etcd snapshot and the cluster's keys in one verified file.",
        footer = {"  provision backup cluster.backup -i hosts.yaml"})
final class BackupCommand extends ProcedureCommand {
    @Parameters(paramLabel = "FILE", description = "The file to write. An earlier backup there is kept beside it.")
    Path file = Path.of("");

    @Override
    String applying() {
        return "provision backup " + ShellWords.quote(file.toString());
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new Backup(file);
    }
}
