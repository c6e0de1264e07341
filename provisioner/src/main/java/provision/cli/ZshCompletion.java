package provision.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import provision.ssh.ShellWords;

/** A function for zsh's fpath. picocli's script runs there only through bashcompinit, and shows no descriptions. */
final class ZshCompletion {
    private ZshCompletion() {}

    static String of(CommandSpec root) {
        Choices choices = new Choices();
        List<String> commands = new ArrayList<>();
        StringBuilder cases = new StringBuilder();
        root.subcommands().forEach((name, sub) -> {
            CommandSpec command = sub.getCommandSpec();
            commands.add(name + ":" + String.join(" ", command.usageMessage().description()));
            cases.append("  %s) _arguments -s%s ;;\n".formatted(name, words(arguments(command, choices))));
        });
        return """
                #compdef provision

                if (( CURRENT == 2 )); then
                  if [[ $PREFIX == -* ]]; then
                    _arguments%s
                  else
                    local -a subcommands
                    set -A subcommands%s
                    _describe command subcommands
                  fi
                  return
                fi
                shift words
                (( CURRENT-- ))
                case $words[1] in
                %sesac
                """.formatted(words(arguments(root, choices)), words(commands), cases);
    }

    private static List<String> arguments(CommandSpec command, Choices choices) {
        List<String> arguments = new ArrayList<>();
        for (OptionSpec option : command.options()) {
            String description = "[" + escape(String.join(" ", option.description())) + "]";
            for (String name : option.names()) {
                String repeatable = (option.isMultiValue() ? "*" : "") + name;
                arguments.add(
                        option.arity().max() == 0
                                ? repeatable + description
                                : repeatable
                                        + (name.startsWith("--") ? "=" : "+")
                                        + description
                                        + value(option, choices));
            }
        }
        for (PositionalParamSpec parameter : command.positionalParameters()) {
            arguments.add((parameter.arity().min() == 0 ? ":" : "") + value(parameter, choices));
        }
        return arguments;
    }

    private static String value(ArgSpec argument, Choices choices) {
        List<String> values = choices.of(argument);
        String action =
                switch (argument.paramLabel()) {
                    case "FILE" -> "_files";
                    case "DIR" -> "_files -/";
                    default -> values.isEmpty() ? " " : "(" + String.join(" ", values) + ")";
                };
        return ":" + escape(argument.paramLabel()) + ":" + action;
    }

    private static String escape(String text) {
        return text.replaceAll("[\\[\\]:\\\\]", "\\\\$0");
    }

    private static String words(List<String> words) {
        return words.stream()
                .map(word -> " \\\n      " + ShellWords.quote(word))
                .collect(Collectors.joining());
    }
}
