package provision.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.plan.Procedure;

/** A command that runs a procedure on a cluster that exists. */
abstract class ProcedureCommand extends ClusterCommand {
    @Option(names = "--dry-run", order = FIRST, description = "Show what would be done, and change nothing.")
    boolean dryRun;

    /** The command as typed, without {@code --dry-run} and the common options. */
    abstract String applying();

    /** A failure thrown here is bad input; a refusal counts as a failed preflight. */
    abstract Procedure procedure(Project project, Workspace workspace);

    /** Whether the procedure's question is already answered. */
    boolean confirmed() {
        return false;
    }

    /** Says what there is to say after a run that passed, and returns the command to run next, if any. */
    @Nullable
    String done(Project project, Session session) {
        return null;
    }

    @Override
    public String typed() {
        return applying() + (dryRun ? " --dry-run" : "");
    }

    @Override
    public Request.Mode mode() {
        return dryRun ? Request.Mode.DRY_RUN : Request.Mode.APPLY;
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Project project = workspace.readWithPasswords(workspace.playbook());
        Outcome outcome = workspace.run(project, procedure(project, workspace), mode(), confirmed());
        return switch (outcome) {
            case INTERRUPTED -> session.interrupted();
            case DONE -> session.end(0, dryRun ? options.appendTo(applying()) : done(project, session));
            case DECLINED -> session.end(outcome.exitCode(), options.appendTo(applying() + " --yes"));
            default -> session.end(outcome.exitCode(), session.again());
        };
    }

    /** One that asks before it changes anything. */
    abstract static class Asking extends ProcedureCommand {
        @Option(
                names = {"-y", "--yes"},
                description = "Go on without asking.")
        boolean yes;

        @Override
        boolean confirmed() {
            return yes;
        }

        @Override
        public String typed() {
            return super.typed() + (yes ? " --yes" : "");
        }
    }
}
