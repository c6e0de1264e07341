package provision.cli;

import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import provision.checks.Membership;
import provision.checks.StateFolderFit;
import provision.cluster.ClusterReader;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Redaction;
import provision.engine.Event;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.ResolvedArtifacts;
import provision.engine.Task;
import provision.engine.Typed;
import provision.inventory.Inventory;
import provision.journal.JournalHistory;
import provision.journal.StateFolder;
import provision.plan.Blueprint;
import provision.plan.Check;
import provision.plan.Procedure;
import provision.plan.Stage;
import provision.plan.Up;
import provision.playbook.Playbook;
import provision.ssh.Connector;
import provision.ssh.SshOptions;
import provision.stages.Blueprints;
import provision.stages.FetchCredentials;

/** The steps that the commands share: read what the options name, run the engine, say what comes next. */
final class Workspace {
    private final CommonOptions options;
    private final Surroundings surroundings;
    private final Installer installer;
    private final Session session;
    private final ProjectReader reader;
    private final Overview overview = new Overview();

    Workspace(CommonOptions options, Surroundings surroundings, Installer installer, Session session) {
        this.options = options;
        this.surroundings = surroundings;
        this.installer = installer;
        this.session = session;
        this.reader = new ProjectReader(options, surroundings, session);
    }

    List<Stage> playbook() {
        List<Stage> catalogue = installer.stages();
        return playbookFile()
                .map(file -> Playbook.read(
                        file,
                        catalogue,
                        () -> options.sources().isEmpty() ? Optional.empty() : Optional.of(inventory())))
                .orElseGet(() -> Playbook.builtIn(catalogue));
    }

    private Optional<Path> playbookFile() {
        return Optional.ofNullable(options.playbook)
                .or(() -> options.sources().isEmpty() ? Optional.empty() : ClusterReader.playbook(inventory()));
    }

    Inventory inventory() {
        return reader.inventory();
    }

    /** Asks for nothing, so the result is not fit to connect with. */
    Project read(List<Stage> stages) {
        return reader.read(stages, false);
    }

    /** A file that cannot be read is reported before anyone types a password. */
    Project readWithPasswords(List<Stage> stages) {
        return withPasswords(read(stages));
    }

    Project withPasswords(Project project) {
        return options.askPass || options.askBecomePass ? reader.read(project.stages(), true) : project;
    }

    /** The hosts within the limit, which need not make a cluster. */
    List<ClusterReader.Login> logins() {
        return reader.logins();
    }

    Connector connector() {
        return installer.connector(ssh());
    }

    boolean canAsk() {
        return surroundings.prompter().interactive();
    }

    JournalHistory history(Project project) {
        try {
            return project.state().history();
        } catch (Failure failure) {
            throw new Refusal(failure.findings());
        }
    }

    Outcome run(Project project, Request.Mode mode, Predicate<Task> selected, boolean named, boolean confirmed) {
        return run(project, request(project, Up.PROCEDURE, mode, selected, named, confirmed));
    }

    /** @param confirmed whether the procedure's question is already answered */
    Outcome run(Project project, Procedure procedure, Request.Mode mode, boolean confirmed) {
        return run(project, request(project, procedure, mode, task -> true, false, confirmed));
    }

    /** Runs {@code status} for a listener of its own: the session neither shows nor records it. */
    Outcome status(Project project, Consumer<Event> listener) {
        Request request = request(project, Up.PROCEDURE, Request.Mode.STATUS, task -> true, false, false);
        return installer.run(request, ssh(), surroundings.cache(), project.state(), listener);
    }

    /** The secrets that reading the inventory has met. */
    Redaction secrets() {
        return reader.vault().redaction();
    }

    Clock clock() {
        return surroundings.clock();
    }

    private Outcome run(Project project, Request request) {
        try {
            session.recordIn(project.state(), request.procedure());
        } catch (Failure failure) {
            throw new Refusal(Stream.concat(project.findings().stream(), failure.findings().stream())
                    .toList());
        }
        SshOptions ssh = ssh();
        AtomicBoolean pastPreflight = new AtomicBoolean();
        try {
            return installer.run(request, ssh, surroundings.cache(), project.state(), event -> {
                if (event instanceof Event.Started started && !started.stage().equals(Session.PREFLIGHT)) {
                    pastPreflight.set(true);
                    overview.take().ifPresent(session::note);
                }
                session.event(event);
            });
        } catch (Failure failure) {
            if (Thread.currentThread().isInterrupted()) {
                return Outcome.INTERRUPTED;
            }
            if (!pastPreflight.get()) {
                throw new Refusal(failure.findings());
            }
            failure.findings().forEach(finding -> session.problem(finding, session.command()));
            return Outcome.FAILED;
        } finally {
            overview.take().ifPresent(session::note);
        }
    }

    /** Ends the session with the next command, and returns the exit code. */
    int conclude(Project project, Request.Mode mode, Outcome outcome) {
        if (outcome == Outcome.INTERRUPTED) {
            return session.interrupted();
        }
        if (outcome == Outcome.DECLINED) {
            return session.end(outcome.exitCode(), options.appendTo(session.command() + " --yes"));
        }
        if (outcome == Outcome.REFUSED || outcome == Outcome.HELD || mode != Request.Mode.APPLY) {
            return session.end(outcome.exitCode(), session.again());
        }
        Remainder remainder = new Remainder(project.tasks(), project.state().history());
        if (!remainder.isEmpty()) {
            session.note(remainder.text());
        }
        if (outcome == Outcome.FAILED) {
            return session.end(outcome.exitCode(), options.appendTo("provision retry"));
        }
        if (!remainder.isEmpty()) {
            // What is left may lie wholly outside --limit, where the same limit would achieve nothing.
            boolean keepLimit = remainder.anyMatch(task -> project.hosts().contains(task.host()));
            return session.end(0, options.appendTo("provision up", keepLimit));
        }
        return session.end(0, new KubeconfigFile(project.state()).hint(session));
    }

    /**
     * Obtains all that the inventory needs, shows the warnings, and refuses if anything is lacking.
     *
     * @param architectures if there are any, no host is asked
     */
    ResolvedArtifacts stock(Project project, List<String> architectures) {
        return stock(project, architectures, false);
    }

    /** Like {@link #stock}, for the binaries that are built and no others. */
    ResolvedArtifacts build(Project project, List<String> architectures) {
        return stock(project, architectures, true);
    }

    private ResolvedArtifacts stock(Project project, List<String> architectures, boolean builtOnly) {
        if (project.findings().stream().anyMatch(Finding::blocks)) {
            throw new Refusal(project.findings());
        }
        Request request = request(project, Up.PROCEDURE, Request.Mode.APPLY, task -> true, false, false);
        ResolvedArtifacts stock;
        try {
            stock = installer.stock(request, architectures, builtOnly, ssh(), surroundings.cache(), session::event);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        List<Finding> findings = Stream.concat(project.findings().stream(), stock.findings().stream())
                .map(finding -> finding.then() == null ? finding.then(session.command()) : finding)
                .toList();
        if (findings.stream().anyMatch(Finding::blocks)) {
            throw new Refusal(findings);
        }
        findings.forEach(finding -> session.problem(finding, null));
        return stock;
    }

    private Request request(
            Project project,
            Procedure procedure,
            Request.Mode mode,
            Predicate<Task> selected,
            boolean named,
            boolean confirmed) {
        Blueprint blueprint = Blueprints.of(project.cluster());
        return new Request(
                project.cluster(),
                blueprint
                        .withParts(Stream.concat(
                                        blueprint.parts().stream(),
                                        project.stages().stream().flatMap(stage -> stage.parts().stream()))
                                .toList())
                        .withPlaybook(playbookFile()
                                .map(file -> String.valueOf(file.getFileName()).strip())
                                .orElse("")),
                findings(project, procedure, mode),
                procedure.stages(project.stages()),
                preflight(project, procedure, mode),
                mode,
                project.hosts(),
                selected,
                named,
                Set.copyOf(options.skipChecks),
                options.forks,
                procedure,
                question -> confirmed || agreed(question),
                new Typed(session.command(), options.limit));
    }

    /** No procedure chooses whether the hosts are held against the live cluster and the state folder. */
    private List<Check> preflight(Project project, Procedure procedure, Request.Mode mode) {
        List<Check> checks = new ArrayList<>();
        StateFolder state = project.state();
        if (procedure.changesHosts() || mode == Request.Mode.APPLY || mode == Request.Mode.DRY_RUN) {
            try {
                checks.add(new StateFolderFit(
                        state.root().normalize(),
                        state.clusterId(),
                        state.readKubeconfig(),
                        procedure.founds() && mode != Request.Mode.STATUS));
            } catch (Failure unusable) {
                throw new Refusal(Stream.concat(project.findings().stream(), unusable.findings().stream())
                        .toList());
            }
        }
        if (procedure.changesHosts()) {
            checks.add(new Membership(procedure, mode == Request.Mode.STATUS));
        }
        checks.addAll(procedure.preflight(installer.preflight()));
        if (procedure.equals(Up.PROCEDURE) && mode != Request.Mode.STATUS) {
            checks.add(overview.of(project.cluster(), mode == Request.Mode.DRY_RUN));
        }
        return checks;
    }

    boolean agreed(String question) {
        session.flush();
        boolean asked = surroundings.prompter().interactive();
        if (asked && surroundings.prompter().confirm(question + "\nGo on?")) {
            return true;
        }
        session.problem(
                Finding.error("not-confirmed", asked ? "the answer was no" : "there is no terminal to ask on")
                        .seen(question)
                        .fix("add --yes to go on without being asked, or --dry-run to see each step first"),
                null);
        return false;
    }

    /** A kubeconfig that does not parse stops the commands that are run to get one. The others go on without it. */
    private static List<Finding> findings(Project project, Procedure procedure, Request.Mode mode) {
        boolean needed = (procedure.equals(Up.PROCEDURE) && mode != Request.Mode.STATUS)
                || procedure instanceof FetchCredentials;
        Optional<Finding> fault;
        try {
            fault = new KubeconfigFile(project.state()).fault();
        } catch (Failure unreadable) {
            fault = unreadable.findings().stream().findFirst();
        }
        return Stream.concat(
                        project.findings().stream(),
                        fault.map(finding -> needed ? finding : finding.lowered("")).stream())
                .toList();
    }

    private SshOptions ssh() {
        return new SshOptions(
                options.knownHosts,
                options.acceptNewHostKeys,
                surroundings.prompter(),
                surroundings.home(),
                surroundings.environment(),
                session::trace);
    }
}
