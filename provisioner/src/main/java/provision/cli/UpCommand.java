package provision.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Spelling;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.Task;
import provision.plan.Stage;
import provision.ssh.ShellWords;

@Command(
        name = "up",
        description = "Check every host, then build the cluster or bring it in line.",
        footer = {
            "  provision up -i hosts.yaml",
            "  provision up -i hosts.yaml --dry-run",
            "  provision up -i hosts.yaml --stage node --limit node3",
            "  provision up -i hosts.yaml -u ubuntu -K --accept-new-host-keys"
        })
final class UpCommand extends ClusterCommand {
    @Option(names = "--dry-run", order = FIRST, description = "Show what would change, and change nothing.")
    boolean dryRun;

    @Option(
            names = "--exit-code",
            order = FIRST,
            description = "With --dry-run, exit with 5 if something would change.")
    boolean exitCode;

    @Option(names = "--preflight-only", order = FIRST, description = "The same as the preflight command.")
    boolean preflightOnly;

    @Option(
            names = "--stage",
            order = FIRST,
            paramLabel = "NAME",
            split = ",",
            hideParamSyntax = true,
            description = "Run only this stage, with its checks. Repeatable.")
    List<String> stages = new ArrayList<>();

    @Option(
            names = {"-y", "--yes"},
            order = FIRST,
            description = "Drain nodes, or go back to an older version, without asking.")
    boolean yes;

    @Override
    public String typed() {
        return applying()
                + (dryRun ? " --dry-run" : "")
                + (exitCode ? " --exit-code" : "")
                + (preflightOnly ? " --preflight-only" : "")
                + (yes ? " --yes" : "");
    }

    @Override
    public Request.Mode mode() {
        if (preflightOnly) {
            return Request.Mode.PREFLIGHT;
        }
        return dryRun ? Request.Mode.DRY_RUN : Request.Mode.APPLY;
    }

    @Override
    public void validate() {
        options.validate(true);
        if (exitCode && !dryRun) {
            throw new Failure(
                    Finding.error("usage", "--exit-code needs --dry-run")
                            .fix(
                                    "add --dry-run to see whether something would change, or leave --exit-code out to make the changes"));
        }
        if (dryRun && preflightOnly) {
            throw new Failure(Finding.error("usage", "--dry-run and --preflight-only exclude each other")
                    .fix("keep one: --dry-run runs preflight too, and then shows what would change"));
        }
    }

    @Override
    public int run(Workspace workspace, Session session) {
        // The inventory can add a stage, by naming manifests.
        Project read = workspace.read(workspace.playbook());
        checkNames(read.stages().stream().map(Stage::name).toList());
        Project project = workspace.withPasswords(read);
        Predicate<Task> selected = task -> stages.isEmpty() || stages.contains(task.stage());
        if (!stages.isEmpty() && project.tasks().stream().filter(selected).noneMatch(project::withinLimit)) {
            throw new Failure(Finding.error("stage-no-hosts", "the chosen stages run on none of the chosen hosts")
                    .seen("--stage " + String.join(", ", stages) + " on " + String.join(", ", project.hosts()))
                    .fix("widen --limit, or choose another stage")
                    .then("provision stages"));
        }
        Outcome outcome = workspace.run(project, mode(), selected, !stages.isEmpty(), yes);
        if (outcome == Outcome.DONE && mode() != Request.Mode.APPLY) {
            return session.end(
                    exitCode && session.hasChanged() ? Outcome.WOULD_CHANGE.exitCode() : 0,
                    options.appendTo(applying()));
        }
        if (outcome == Outcome.FAILED && mode() == Request.Mode.APPLY) {
            return session.end(outcome.exitCode(), options.appendTo("provision retry"));
        }
        return workspace.conclude(project, mode(), outcome);
    }

    private String applying() {
        return "provision up"
                + stages.stream()
                        .map(name -> " --stage " + ShellWords.quote(name))
                        .collect(Collectors.joining());
    }

    private void checkNames(List<String> known) {
        List<Finding> findings = stages.stream()
                .distinct()
                .filter(name -> !known.contains(name))
                .map(name -> Finding.error("stage-unknown", "there is no stage \"" + name + "\"")
                        .seen("the playbook's stages are " + String.join(", ", known))
                        .fix(Spelling.nearest(name, known)
                                .map(near -> "did you mean \"" + near + "\"?")
                                .orElse("give --stage one of these"))
                        .then("provision stages"))
                .toList();
        if (!findings.isEmpty()) {
            throw new Failure(findings);
        }
    }
}
