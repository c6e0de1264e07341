package provision.cli;

import java.util.List;
import picocli.CommandLine.Command;

/** Every command, in the order of the help. */
final class Commands {
    static final List<Class<? extends Action>> ALL = List.of(
            UpCommand.class,
            PreflightCommand.class,
            RetryCommand.class,
            StagesCommand.class,
            StatusCommand.class,
            UpgradeCommand.class,
            RebootCommand.class,
            RestartCommand.class,
            ExecCommand.class,
            RemoveNodeCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            CertsCommand.class,
            RotateCommand.class,
            DefragCommand.class,
            KubeconfigCommand.class,
            AccessCommand.class,
            ReportCommand.class,
            SupportBundleCommand.class,
            ResetCommand.class,
            InventoryCommand.class,
            FetchCommand.class,
            BundleCommand.class,
            BuildCommand.class,
            InitCommand.class,
            ImportCommand.class,
            ChecksCommand.class,
            ExplainCommand.class);

    private Commands() {}

    /** Only the one that the arguments name, if they do: reading a command's options by reflection takes a while. */
    static List<Class<? extends Action>> neededFor(List<String> arguments) {
        for (Class<? extends Action> command : ALL) {
            if (arguments.indexOf(command.getAnnotation(Command.class).name()) == 0) {
                return List.of(command);
            }
        }
        return ALL;
    }
}
