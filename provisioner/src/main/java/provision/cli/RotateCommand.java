package provision.cli;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import provision.plan.Procedure;
import provision.plan.Rotation;
import provision.rotation.Rotate;
import provision.ssh.ShellWords;

@Command(
        name = "rotate",
        description = "Replace the CAs or another of the cluster's keys, while it runs.",
        footer = {"  provision rotate ca -i hosts.yaml --dry-run", "  provision rotate encryption -i hosts.yaml --yes"})
final class RotateCommand extends ProcedureCommand.Asking {
    @Parameters(paramLabel = "KEY", description = "ca, service-account or encryption.")
    String key = "";

    @Option(names = "--keep-old", order = FIRST, description = "Stop where the old key and the new one both work.")
    boolean keepOld;

    private Optional<Rotation.Kind> kind() {
        return Stream.of(Rotation.Kind.values())
                .filter(kind -> kind.word().equals(key))
                .findFirst();
    }

    @Override
    String applying() {
        return "provision rotate " + ShellWords.quote(key) + (keepOld ? " --keep-old" : "");
    }

    @Override
    public void validate() {
        require(kind().isPresent(), "the cluster has no key \"" + key + "\"", "name ca, service-account or encryption");
        super.validate();
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new Rotate(kind().orElseThrow(), keepOld);
    }

    @Override
    @Nullable
    String done(Project project, Session session) {
        if (keepOld) {
            session.note("The new key is in use, and the old one is still trusted.");
        }
        return keepOld ? options.appendTo("provision rotate " + key) : null;
    }
}
