package provision.cli;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import provision.diagnostic.Finding;
import provision.diagnostic.Spelling;

/** Turns what the argument parser rejects into a finding. No stray value is quoted: it may be a secret. */
final class Misuse {
    private Misuse() {}

    static Finding of(ParameterException error) {
        CommandSpec command = error.getCommandLine().getCommandSpec();
        return describe(error, command).then(command.qualifiedName() + " --help");
    }

    private static Finding describe(ParameterException error, CommandSpec command) {
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            return unmatched(unmatched.getUnmatched().get(0), command);
        }
        if (error instanceof MissingParameterException missing
                && missing.getMissing().get(0) instanceof OptionSpec option) {
            return Finding.error("usage", option.longestName() + " needs a value")
                    .fix("write " + option.longestName() + " " + option.paramLabel());
        }
        if (error.getArgSpec() instanceof OptionSpec option) {
            return Finding.error("usage", option.longestName() + " cannot take that value")
                    .seen(Objects.toString(error.getMessage(), ""))
                    .fix("write " + option.longestName()
                            + (option.arity().max() == 0 ? "" : " " + option.paramLabel()));
        }
        return Finding.error("usage", "the command line cannot be understood")
                .seen(Objects.toString(error.getMessage(), ""))
                .fix("compare it with the examples in the help");
    }

    private static Finding unmatched(String word, CommandSpec command) {
        Map<String, CommandLine> commands = command.subcommands();
        if (word.startsWith("-") && word.length() > 1) {
            String option = word.startsWith("--") ? word.split("=", 2)[0] : word.substring(0, 2);
            if (commands.values().stream()
                    .anyMatch(sub -> sub.getCommandSpec().optionsMap().containsKey(option))) {
                return Finding.error("usage", option + " must come after a command")
                        .fix("write the command first, as in \"provision up -i hosts.yaml\"");
            }
            List<String> known = command.optionsMap().keySet().stream()
                    .filter(name -> name.startsWith("--"))
                    .toList();
            return Finding.error("usage", "\"" + command.qualifiedName() + "\" has no option " + option)
                    .fix(Spelling.nearest(option, known)
                            .or(() -> known.stream()
                                    .filter(name -> name.startsWith(option))
                                    .findFirst())
                            .map(near -> "did you mean " + near + "?")
                            .orElse("leave it out; the help lists the options"));
        }
        if (!commands.isEmpty()) {
            return Finding.error("usage", "there is no command \"" + word.split("=", 2)[0] + "\"")
                    .seen("the commands are " + String.join(", ", commands.keySet()))
                    .fix(Spelling.nearest(word, commands.keySet())
                            .map(near -> "did you mean \"" + near + "\"?")
                            .orElse("use one of these"));
        }
        boolean file = word.matches("[^=]*\\.(ya?ml|ini|json)");
        return Finding.error("usage", "\"" + command.qualifiedName() + "\" takes only options, and got a bare word")
                .seen(file ? word : "")
                .fix("put -i before an inventory, --playbook before a playbook, --stage before a stage,"
                        + " and -e before each variable");
    }
}
