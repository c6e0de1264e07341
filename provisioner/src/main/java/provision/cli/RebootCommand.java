package provision.cli;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.maintenance.Reboot;
import provision.plan.Procedure;
import provision.ssh.ShellWords;

@Command(
        name = "reboot",
        description = "Drain and reboot the hosts in turn, keeping the quorum and the disruption budgets.",
        footer = {
            "  provision reboot -i hosts.yaml --dry-run",
            "  provision reboot -i hosts.yaml --run 'apt-get -y upgrade' --if-required"
        })
final class RebootCommand extends ProcedureCommand.Asking {
    private static final int USUAL_TIMEOUT = 900;

    @Option(
            names = "--run",
            order = FIRST,
            paramLabel = "CMD",
            description = "Run this shell command as root on each drained host first.")
    @Nullable
    String command;

    @Option(
            names = "--if-required",
            order = FIRST,
            description = "Reboot only where the system asks for it, after any --run.")
    boolean ifRequired;

    @Option(
            names = "--timeout",
            order = FIRST,
            paramLabel = "SECONDS",
            description = "How long a host may take to come back (" + USUAL_TIMEOUT + ").")
    int timeout = USUAL_TIMEOUT;

    @Override
    public void validate() {
        options.validate(true);
        if (timeout < 1 || (command != null && command.isBlank())) {
            throw new Failure(
                    Finding.error("usage", timeout < 1 ? "--timeout must be at least 1" : "--run has an empty command")
                            .fix("give it a value, or leave it out"));
        }
    }

    @Override
    String applying() {
        return "provision reboot" + (command == null ? "" : " --run " + ShellWords.quote(command))
                + (ifRequired ? " --if-required" : "") + (timeout == USUAL_TIMEOUT ? "" : " --timeout " + timeout);
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new Reboot(Objects.requireNonNullElse(command, ""), ifRequired, Duration.ofSeconds(timeout));
    }
}
