package provision.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import provision.cluster.ClusterReader;
import provision.cluster.Serial;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.engine.Outcome;
import provision.maintenance.Exec;
import provision.ssh.Connector;
import provision.ssh.Output;
import provision.ssh.ShellWords;

@Command(
        name = "exec",
        description = "Run a shell command as root on the hosts, and show what each said. Needs no cluster.",
        footer = {
            "  provision exec -i hosts.yaml -- uname -r",
            "  provision exec -i hosts.yaml --limit kube_node -- 'df -h / | tail -n 1'"
        })
final class ExecCommand extends ClusterCommand {
    private static final int USUAL_TIMEOUT = 3600;

    @Option(names = "--dry-run", order = FIRST, description = "Show where it would run, and connect to nothing.")
    boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            order = FIRST,
            description = "Do not ask, on a terminal, before running on several hosts.")
    boolean yes;

    @Option(
            names = "--serial",
            order = FIRST,
            paramLabel = "N",
            description = "Run on one host, then in batches of this number or share; halt at a failure.")
    @Nullable
    String serial;

    @Option(
            names = "--timeout",
            order = FIRST,
            paramLabel = "SECONDS",
            description = "How long it may take on a host (" + USUAL_TIMEOUT + ").")
    int timeout = USUAL_TIMEOUT;

    @Parameters(
            paramLabel = "CMD",
            arity = "1..*",
            description = "After --: one word is a line for sh, and several are a program with its arguments.")
    List<String> words = new ArrayList<>();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void validate() {
        options.validate(true);
        // Otherwise the -y of "apt-get -y upgrade", or the -l of "ls -l", would be taken for ours.
        List<String> typed = spec.commandLine().getParseResult().expandedArgs();
        if (!typed.subList(typed.indexOf("--") + 1, typed.size()).equals(words)) {
            throw new Failure(Finding.error("usage", "the command must come last, after --")
                    .fix("write it as in \"provision exec -i hosts.yaml -- uptime\""));
        }
        if (serial != null && Serial.parse(serial).isEmpty()) {
            throw new Failure(Finding.error("usage", "--serial must be " + Serial.FORM)
                    .seen("--serial " + serial)
                    .fix("correct it, or leave it out to run on all hosts at once"));
        }
        if (timeout < 1 || line().isBlank()) {
            throw new Failure(
                    Finding.error("usage", timeout < 1 ? "--timeout must be at least 1" : "the command is empty")
                            .fix("write it as in \"provision exec -i hosts.yaml -- uptime\""));
        }
    }

    private String line() {
        return words.size() == 1 ? words.get(0) : ShellWords.join(words);
    }

    @Override
    public String typed() {
        return typed(dryRun ? " --dry-run" : "");
    }

    private String typed(String more) {
        return "provision exec" + more + (serial == null ? "" : " --serial " + ShellWords.quote(serial))
                + (timeout == USUAL_TIMEOUT ? "" : " --timeout " + timeout) + " -- " + ShellWords.join(words);
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Exec exec = new Exec(
                line(),
                Duration.ofSeconds(timeout),
                options.forks,
                Optional.ofNullable(serial).flatMap(Serial::parse));
        List<ClusterReader.Login> hosts = workspace.logins();
        String plan = "as root: " + line()
                + exec.batches(hosts).stream()
                        .map(batch -> "\non " + String.join(", ", names(batch)))
                        .collect(Collectors.joining(", then"));
        if (dryRun) {
            session.note("This would run " + plan);
            return session.end(0, options.appendTo(typed("")));
        }
        // A script has said what it wants, and may only be looking. A person may have left --limit out.
        if (!yes && hosts.size() > 1 && workspace.canAsk() && !workspace.agreed("This runs " + plan)) {
            return session.end(Outcome.DECLINED.exitCode(), null);
        }
        Exec.Results results;
        try (Connector connector = workspace.connector()) {
            results = exec.run(hosts, connector);
        } catch (InterruptedException e) {
            return session.end(Outcome.INTERRUPTED.exitCode(), null);
        }
        session.executed(results.outputs());
        results.findings().forEach(finding -> session.problem(finding, null));
        List<String> left = names(hosts).stream()
                .filter(host -> !results.outputs().containsKey(host))
                .toList();
        if (left.isEmpty()) {
            return session.end(
                    results.outputs().values().stream().allMatch(Output::ok) ? 0 : Outcome.FAILED.exitCode(), null);
        }
        session.note("No result from " + String.join(", ", left) + ".");
        return session.end(
                Outcome.FAILED.exitCode(),
                options.appendTo(typed(" --limit " + ShellWords.quote(String.join(",", left)))));
    }

    private static List<String> names(List<ClusterReader.Login> hosts) {
        return hosts.stream().map(host -> host.ssh().name()).toList();
    }
}
