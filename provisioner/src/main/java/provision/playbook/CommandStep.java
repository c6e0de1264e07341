package provision.playbook;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.inventory.Inventory;
import provision.plan.Change;
import provision.plan.Resource;
import provision.ssh.Output;
import provision.ssh.ShellWords;

/** A shell command with its guard. With neither {@code creates} nor {@code unless}, it was declared to run always. */
record CommandStep(
        String command, String folder, int seconds, Optional<String> creates, Optional<String> unless, Origin origin)
        implements OwnStep, Resource {
    static final List<String> OPTIONS = List.of("creates", "unless", "always", "chdir", "timeout");

    /** Below the engine's limit for one change, so that the command's own output explains a timeout. */
    private static final int LONGEST = 570;

    private static final int TIMED_OUT = 124;

    static Optional<OwnStep> read(PlaybookMap keys, String key) {
        boolean guarded = keys.has("creates") || keys.has("unless");
        boolean always = keys.flag("always").orElse(false);
        keys.holds(
                key,
                guarded || always,
                "a command does not say when it has to run",
                "add \"creates: PATH\" or \"unless: COMMAND\", so that a second run changes nothing; or \"always: true\"");
        keys.holds(
                "always",
                !(guarded && always),
                "a command has a guard, and is also to run always",
                "keep one of the two");
        String folder = keys.path("chdir").orElse("/");
        int seconds = keys.seconds("timeout", LONGEST).orElse(LONGEST);
        Optional<String> creates = keys.path("creates");
        Optional<String> unless = keys.text("unless");
        return keys.text(key)
                .map(command -> new CommandStep(command, folder, seconds, creates, unless, keys.origin(key)));
    }

    static String title(String command) {
        List<String> lines = command.strip().lines().toList();
        return lines.get(0) + (lines.size() > 1 ? " ..." : "");
    }

    @Override
    public List<Resource> on(Inventory.Host host, List<Resource> earlier) {
        return List.of(this);
    }

    @Override
    public String name() {
        return "the result of `" + title(command) + "`";
    }

    /** The command that succeeds once there is nothing to do, or "". */
    private String guard() {
        return Stream.concat(
                        creates.map(path -> "test -e " + ShellWords.quote(path)).stream(),
                        unless.map(test -> "sh -c " + ShellWords.quote(test)).stream())
                .collect(Collectors.joining(" || "));
    }

    private Probe<Output> probe() {
        return Probe.raw(Script.of("step-test", guard(), folder));
    }

    @Override
    public List<Probe<?>> probes() {
        return guard().isEmpty() ? List.of() : List.of(probe());
    }

    @Override
    public List<Change> compare(Observations seen) {
        if (!guard().isEmpty() && isDone(seen)) {
            return List.of();
        }
        Script run = Script.of("step-command", guard(), folder, Integer.toString(seconds), command);
        return List.of(Change.of("run `" + title(command) + "`", run)
                .because(origin.toString())
                .creating(!guard().isEmpty()));
    }

    private boolean isDone(Observations seen) {
        Output answer = seen.known(probe(), name()).orElseThrow();
        // A guard that was cut short has not said no.
        if (answer.status() == TIMED_OUT
                || answer.status() > 128
                || answer.stderr().startsWith("the probes ended early")) {
            throw new Failure(Finding.error("step-failed", "the guard of `" + title(command) + "` gave no answer")
                    .seen(answer.complaint())
                    .from(origin)
                    .fix("make unless end by itself within 30 seconds, with a status below 124"));
        }
        return answer.ok();
    }

    @Override
    public List<Finding> drift(Observations seen) {
        return guard().isEmpty() ? List.of() : Resource.super.drift(seen);
    }
}
