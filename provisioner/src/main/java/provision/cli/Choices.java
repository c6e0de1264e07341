package provision.cli;

import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import provision.explain.Catalogue;
import provision.plan.Stage;
import provision.playbook.Playbook;
import provision.stages.Stages;

/** What a shell may offer as the value of an option or a parameter. */
final class Choices {
    private final List<String> findings =
            Catalogue.load().entries().stream().map(Catalogue.Entry::id).toList();
    private final List<String> stages =
            Playbook.builtIn(Stages.builtIn()).stream().map(Stage::name).toList();

    /** Empty if the value is free. */
    List<String> of(ArgSpec argument) {
        if (argument instanceof OptionSpec option && option.longestName().equals("--stage")) {
            return stages;
        }
        String label = argument.paramLabel();
        return switch (label) {
            case "ID" -> findings;
            case "ARCH" -> List.of("amd64", "arm64");
            default -> label.contains("|") ? List.of(label.split("\\|")) : List.of();
        };
    }
}
