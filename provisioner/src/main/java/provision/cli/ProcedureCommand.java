package provision.cli;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.plan.Procedure;
import provision.report.Reference;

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
        Project project = project(workspace);
        Outcome outcome = workspace.run(project, procedure(project, workspace), mode(), confirmed());
        return switch (outcome) {
            case INTERRUPTED -> session.interrupted();
            case DONE -> session.end(0, dryRun ? options.appendTo(applying()) : done(project, session));
            case DECLINED -> session.end(outcome.exitCode(), options.appendTo(applying() + " --yes"));
            default -> session.end(outcome.exitCode(), session.again());
        };
    }

    Project project(Workspace workspace) {
        return workspace.readWithPasswords(workspace.playbook());
    }

    /** Runs a procedure that only looks, and shows what it has found. */
    int look(Workspace workspace, Session session, Procedure listing, Consumer<Reference> show) {
        Outcome outcome = workspace.run(project(workspace), listing, Request.Mode.PREFLIGHT, false);
        if (outcome == Outcome.INTERRUPTED) {
            return session.interrupted();
        }
        if (outcome == Outcome.DONE) {
            session.flush();
            show.accept(session.reference());
        }
        return session.end(outcome.exitCode(), null);
    }

    static void require(boolean holds, String otherwise, String fix) {
        if (!holds) {
            throw new Failure(Finding.error("usage", otherwise).fix(fix));
        }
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
