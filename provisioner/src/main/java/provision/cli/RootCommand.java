package provision.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top of the command line's model, from which the parser, the help, the man page and completion all come. */
@Command(
        name = "provision",
        scope = ScopeType.INHERIT,
        description = "Turns plain Linux hosts into a Kubernetes cluster, over SSH.",
        abbreviateSynopsis = true,
        sortOptions = false,
        optionListHeading = "%nOptions:%n",
        commandListHeading = "%nCommands:%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  provision preflight -i hosts.yaml     find what would go wrong",
            "  provision up -i hosts.yaml --dry-run  see what would change",
            "  provision up -i hosts.yaml            build the cluster",
            "  provision retry -i hosts.yaml         repeat what failed",
            "  provision explain --log kubelet.log   name the cause in any log",
            "  provision up --help                   list a command's options"
        })
final class RootCommand {
    private static final Set<String> OWN_OPTIONS = Set.of("-h", "--help", "--version");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, scope = ScopeType.INHERIT, description = "Show the version.")
    boolean version;

    private RootCommand() {}

    static CommandLine whole() {
        return neededFor(List.of());
    }

    /** As little of the model as these arguments need: reading a command's options by reflection takes a while. */
    static CommandLine neededFor(List<String> arguments) {
        CommandLine root = new CommandLine(new RootCommand());
        boolean namesSuffice = !arguments.isEmpty() && OWN_OPTIONS.containsAll(arguments);
        for (Class<? extends Action> command : Commands.neededFor(arguments)) {
            root.addSubcommand(namesSuffice ? outline(command.getAnnotation(Command.class)) : command);
        }
        // Last, so that the commands do not inherit them.
        root.getCommandSpec()
                .usageMessage()
                .exitCodeListHeading("%nExit codes:%n")
                .exitCodeList(exitCodes());
        return root;
    }

    private static CommandSpec outline(Command command) {
        CommandSpec outline = CommandSpec.create().name(command.name()).aliases(command.aliases());
        outline.usageMessage().description(command.description()).hidden(command.hidden());
        return outline;
    }

    private static Map<String, String> exitCodes() {
        Map<String, String> codes = new LinkedHashMap<>();
        codes.put("0", "Done. Warnings do not change this.");
        codes.put("1", "A stage failed, or status found the cluster unhealthy or drifted.");
        codes.put("2", "Bad usage, an unreadable file, or a question that got no yes.");
        codes.put("3", "Preflight found errors, and nothing was changed.");
        codes.put("4", "Another run holds the hosts.");
        codes.put("5", "With up --dry-run --exit-code: something would change.");
        codes.put("130", "Interrupted.");
        return codes;
    }
}
