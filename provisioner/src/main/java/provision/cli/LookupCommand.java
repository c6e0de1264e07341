package provision.cli;

import picocli.CommandLine.Option;

/** A command that reads no inventory, and so takes only {@code --output} of the common options. */
abstract class LookupCommand implements Action {
    private final CommonOptions options = new CommonOptions();

    @Option(names = "--output", paramLabel = "text|json", description = "json prints JSON Lines, the summary last.")
    String output = "text";

    @Override
    public CommonOptions options() {
        options.output = output;
        return options;
    }

    @Override
    public void validate() {
        options().validate(false);
    }
}
