package provision.cli;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Fills the man page's template from the command line's model. */
final class ManPage {
    private ManPage() {}

    static String of(CommandSpec root, String template, String version) {
        CommandSpec common = CommandSpec.forAnnotatedObject(new CommonOptions());
        return template.replace("@VERSION@", version)
                .replace(
                        "@COMMANDS@\n",
                        joined(root.subcommands().values().stream().map(sub -> command(sub, common))))
                .replace("@OWN_OPTIONS@\n", joined(root.options().stream().map(ManPage::option)))
                .replace("@COMMON_OPTIONS@\n", joined(common.options().stream().map(ManPage::option)))
                .replace(
                        "@EXIT_CODES@\n",
                        joined(root.usageMessage().exitCodeList().entrySet().stream()
                                .map(code -> item(bold(code.getKey()), code.getValue()))))
                .replace("@EXAMPLES@\n", examples(root));
    }

    private static String command(CommandLine line, CommandSpec common) {
        CommandSpec command = line.getCommandSpec();
        Set<String> commonNames = common.optionsMap().keySet();
        boolean takesCommon = command.optionsMap().keySet().containsAll(commonNames);
        List<OptionSpec> own = command.options().stream()
                .filter(option -> !option.inherited() && !option.hidden())
                .filter(option -> !takesCommon || !commonNames.contains(option.longestName()))
                .toList();
        return ".SS " + escape(command.name()) + "\n"
                + bold(command.qualifiedName())
                + joined(command.positionalParameters().stream().map(parameter -> " " + synopsis(parameter)))
                + (own.isEmpty() ? "" : " [" + italic("OPTIONS") + "]")
                + (takesCommon ? " [" + italic("COMMON OPTIONS") + "]" : "")
                + "\n.PP\n"
                + text(command.usageMessage().description())
                + joined(command.positionalParameters().stream()
                        .map(parameter -> item(italic(parameter.paramLabel()), parameter.description())))
                + joined(own.stream().map(ManPage::option))
                + ".PP\n"
                + examples(command);
    }

    private static String synopsis(PositionalParamSpec parameter) {
        String label = italic(parameter.paramLabel());
        return parameter.arity().min() == 0 ? "[" + label + "]" : label;
    }

    private static String option(OptionSpec option) {
        String names = Stream.of(option.names())
                .sorted(Comparator.comparing(String::length))
                .map(ManPage::bold)
                .collect(Collectors.joining(", "));
        return item(
                option.arity().max() == 0 ? names : names + " " + italic(option.paramLabel()), option.description());
    }

    private static String examples(CommandSpec command) {
        return ".EX\n" + joined(Stream.of(command.usageMessage().footer()).map(line -> text(line.strip()))) + ".EE\n";
    }

    private static String item(String tag, String... description) {
        return ".TP\n" + tag + "\n" + text(description);
    }

    /** The empty character keeps a leading dot from being read as a request. */
    private static String text(String... sentences) {
        return "\\&" + escape(String.join(" ", sentences)) + "\n";
    }

    private static String bold(String text) {
        return "\\fB" + escape(text) + "\\fR";
    }

    private static String italic(String text) {
        return "\\fI" + escape(text) + "\\fR";
    }

    /** Left alone, these become typographic characters that a shell does not understand. */
    private static String escape(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("`", "\\(ga")
                .replace("~", "\\(ti");
    }

    private static String joined(Stream<String> parts) {
        return parts.collect(Collectors.joining());
    }
}
