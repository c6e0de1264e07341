package provision.cli;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Outcome;
import provision.inventory.AnsibleConfig;

/** Runs one command line, and turns whatever goes wrong into findings and an exit code. */
final class Cli {
    private static final int BAD_INPUT = 2;

    private final Surroundings surroundings;
    private final Installer installer;
    private final List<String> arguments;
    private final Session session;

    Cli(Surroundings surroundings, Installer installer, List<String> arguments) {
        this.surroundings = surroundings;
        this.installer = installer;
        this.arguments = arguments;
        boolean json = arguments.contains("--output=json")
                || Collections.indexOfSubList(arguments, List.of("--output", "json")) >= 0;
        session = new Session(surroundings, json);
    }

    int run() {
        try {
            ClassArchive.discardIfRefused();
            return dispatch();
        } catch (RuntimeException | Error e) {
            // An interrupt surfaces as all sorts of I/O errors, which are not the cause.
            return Thread.currentThread().isInterrupted() ? session.interrupted() : fail(e);
        }
    }

    /** Whether it may have changes to finish before it can stop. */
    boolean isChanging() {
        return session.isChanging();
    }

    /** Ends the report from another thread, when the command does not stop in time. */
    void abandon() {
        session.interrupted();
    }

    private int dispatch() {
        ParseResult parsed = parser().parseArgs(arguments.toArray(String[]::new));
        ParseResult chosen = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
        if (parsed.isUsageHelpRequested() || chosen.isUsageHelpRequested()) {
            return print(help(chosen));
        }
        if (parsed.isVersionHelpRequested() || chosen.isVersionHelpRequested()) {
            return print(BuildInfo.line());
        }
        if (!(chosen.commandSpec().userObject() instanceof Action action)) {
            surroundings.err().accept(help(parsed) + "\n");
            throw new Failure(Finding.error("usage", "no command was given")
                    .fix("name one, as in \"provision preflight -i hosts.yaml\""));
        }
        session.start(action);
        if (!(action instanceof LookupCommand)) {
            action.options().config = AnsibleConfig.find(
                    surroundings.environment(),
                    Path.of(""),
                    surroundings.home(),
                    warning -> session.problem(warning, null));
        }
        try {
            action.validate();
        } catch (Failure failure) {
            String help = chosen.commandSpec().qualifiedName() + " --help";
            throw new Failure(failure.findings().stream()
                    .map(finding -> finding.then() == null ? finding.then(help) : finding)
                    .toList());
        }
        return action.run(new Workspace(action.options(), surroundings, installer, session), session);
    }

    private int fail(Throwable fault) {
        if (fault instanceof ParameterException misuse) {
            session.problem(Misuse.of(misuse), null);
            return session.end(BAD_INPUT, null);
        }
        if (fault instanceof Failure failure) {
            failure.findings().forEach(finding -> session.problem(finding, session.command()));
            return session.end(BAD_INPUT, null);
        }
        if (fault instanceof Refusal refusal) {
            refusal.findings().forEach(finding -> session.event(new Event.Found(Session.PREFLIGHT, finding)));
            return session.end(Outcome.REFUSED.exitCode(), session.again());
        }
        session.crashed(fault);
        return session.end(Outcome.FAILED.exitCode(), null);
    }

    private CommandLine parser() {
        return RootCommand.neededFor(arguments)
                // "-e @vars.yaml" names a file of variables, not of arguments.
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpLongOptionsMaxWidth(24)
                .registerConverter(Path.class, new PathConverter(surroundings));
    }

    private int print(String text) {
        surroundings.out().accept(text);
        return 0;
    }

    private static String help(ParseResult command) {
        return command.commandSpec()
                .commandLine()
                .setSeparator(" ")
                .getUsageMessage(CommandLine.Help.Ansi.OFF)
                .stripTrailing();
    }

    /** As a lambda it would keep picocli's converters out of Java 17's class archive. */
    private record PathConverter(Surroundings surroundings) implements CommandLine.ITypeConverter<Path> {
        @Override
        public Path convert(String text) {
            return surroundings.path(text);
        }
    }
}
