package provision.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import provision.backup.BackupList;
import provision.backup.HostBackups;
import provision.backup.Restore;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.engine.Request;
import provision.plan.Procedure;
import provision.ssh.ShellWords;

@Command(
        name = "restore",
        description = "Put a cluster back to a backup, on its own hosts or on fresh ones.",
        footer = {
            "  provision restore --list -i hosts.yaml",
            "  provision restore cluster.backup -i hosts.yaml --dry-run",
            "  provision restore cluster.backup -i hosts.yaml --yes"
        })
final class RestoreCommand extends ProcedureCommand.Asking {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "A file that `provision backup` wrote, or HOST:PATH of one on a host.")
    Path file = Path.of("");

    @Option(names = "--list", order = FIRST, description = "List the snapshots and backups on the hosts.")
    boolean list;

    @Option(
            names = "--identity",
            paramLabel = "FILE",
            order = FIRST,
            description = "The private key of an encrypted backup.")
    @Nullable
    Path identity;

    private @Nullable Restore restore;

    @Override
    String applying() {
        return "provision restore " + (list ? "--list" : ShellWords.quote(file.toString()))
                + (identity == null ? "" : " --identity " + ShellWords.quote(identity.toString()));
    }

    @Override
    public Request.Mode mode() {
        return list ? Request.Mode.LOOK : super.mode();
    }

    @Override
    public int run(Workspace workspace, Session session) {
        BackupList listing = new BackupList();
        return list
                ? look(workspace, session, listing, reference -> reference.backups(listing.found()))
                : super.run(workspace, session);
    }

    @Override
    public void validate() {
        require(
                list == file.toString().isEmpty(),
                "restore takes either a FILE or --list",
                "name a backup; `provision restore --list` shows those on the hosts");
        require(
                identity == null || Files.isReadable(identity),
                "--identity names no file that can be read",
                "give it the file that holds the private key, and not a key itself");
        super.validate();
        if (!list && !Files.isRegularFile(file) && !HostBackups.isRemote(file)) {
            throw new Failure(Finding.error("backup-file", "the backup cannot be read")
                    .seen(file + (Files.exists(file) ? " is not a plain file" : " does not exist"))
                    .fix("name a file that `provision backup` wrote"));
        }
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        try {
            restore = new Restore(
                    file,
                    Optional.ofNullable(identity),
                    new HostBackups(project.state().root()),
                    Instant.now());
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
