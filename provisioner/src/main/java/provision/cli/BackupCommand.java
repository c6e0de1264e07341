package provision.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import provision.backup.Age;
import provision.backup.Backup;
import provision.plan.Procedure;
import provision.ssh.ShellWords;

@Command(
        name = "backup",
        description = "Save an etcd snapshot and the cluster's keys in one verified file.",
        footer = {
            "  provision backup cluster.backup -i hosts.yaml",
            "  provision backup backups/ --keep 7 --encrypt-to age1... -i hosts.yaml"
        })
final class BackupCommand extends ProcedureCommand {
    @Parameters(paramLabel = "FILE", description = "The file to write. An earlier backup there is kept beside it.")
    Path file = Path.of("");

    @Option(
            names = "--keep",
            paramLabel = "N",
            order = FIRST,
            description = "FILE is a folder: keep the newest N backups in it.")
    @Nullable
    Integer keep;

    @Option(
            names = "--encrypt-to",
            paramLabel = "KEY",
            order = FIRST,
            description = "A public key of age, or a file of them. Repeatable.")
    List<String> recipients = new ArrayList<>();

    @Override
    public void validate() {
        require(keep == null || keep > 0, "--keep must be 1 or more", "say how many backups the folder is to hold");
        super.validate();
        // Before the command is repeated anywhere, in case it holds a private key.
        new Age(recipients);
    }

    @Override
    String applying() {
        return "provision backup " + ShellWords.quote(file.toString()) + (keep == null ? "" : " --keep " + keep)
                + recipients.stream()
                        .map(key -> " --encrypt-to " + ShellWords.quote(key))
                        .collect(Collectors.joining());
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new Backup(
                file,
                Optional.ofNullable(keep),
                new Age(recipients),
                project.state().root());
    }
}
