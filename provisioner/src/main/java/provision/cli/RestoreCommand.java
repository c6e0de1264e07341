package provision.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import provision.backup.HostBackups;
import provision.backup.Restore;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.plan.Procedure;
import provision.ssh.ShellWords;

@Command(
        name = "restore",
        description = "Put a cluster back to a backup, on its own hosts or on fresh ones.",
        footer = {
            "  provision restore cluster.backup -i hosts.yaml --dry-run",
            "  provision restore cluster.backup -i hosts.yaml --yes"
        })
final class RestoreCommand extends ProcedureCommand.Asking {
    @Parameters(
            paramLabel = "FILE",
            description = "A file that `provision backup` wrote, or HOST:PATH of one on a host.")
    Path file = Path.of("");

    private @Nullable Restore restore;

    @Override
    String applying() {
        return "provision restore " + ShellWords.quote(file.toString());
    }

    @Override
    public void validate() {
        super.validate();
        if (!Files.isRegularFile(file) && !HostBackups.isRemote(file)) {
            throw new Failure(Finding.error("backup-file", "the backup cannot be read")
                    .seen(file + (Files.exists(file) ? " is not a plain file" : " does not exist"))
                    .fix("name a file that `provision backup` wrote"));
        }
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        try {
            restore = new Restore(file, new HostBackups(project.state().root()), Instant.now());
            return restore;
        } catch (Failure unsound) {
            throw new Refusal(unsound.findings());
        }
    }

    @Override
    @Nullable
    String done(Project project, Session session) {
        Objects.requireNonNull(restore)
                .undoing()
                .forEach(command -> session.note("To undo this restore: " + options.appendTo(command)));
        Path kubeconfig = project.state().kubeconfig().normalize();
        return Files.exists(kubeconfig) ? "export KUBECONFIG=" + ShellWords.quote(kubeconfig.toString()) : null;
    }
}
