package provision.cli;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** picocli's completion script, for a copy of the model that knows the values to offer. */
final class BashCompletion {
    private BashCompletion() {}

    static String of(CommandSpec root) {
        return AutoComplete.bash(root.name(), new CommandLine(copy(root, new Choices())));
    }

    private static CommandSpec copy(CommandSpec command, Choices choices) {
        CommandSpec copy = CommandSpec.create().name(command.name());
        for (OptionSpec option : command.options()) {
            List<String> values = choices.of(option);
            copy.addOption(OptionSpec.builder(option.names())
                    // picocli takes a flag that may be repeated, such as -v, for one with a value.
                    .type(option.arity().max() == 0 ? boolean.class : option.auxiliaryTypes()[0])
                    .paramLabel(option.longestName())
                    .hidden(option.hidden())
                    .completionCandidates(values.isEmpty() ? null : values)
                    .build());
        }
        for (PositionalParamSpec parameter : command.positionalParameters()) {
            List<String> values = choices.of(parameter);
            copy.addPositional(parameter.toBuilder()
                    .completionCandidates(values.isEmpty() ? null : values)
                    .build());
        }
        command.subcommands().forEach((name, sub) -> copy.addSubcommand(name, copy(sub.getCommandSpec(), choices)));
        return copy;
    }
}
