package provision.cli;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.engine.Event;
import provision.engine.KubeconfigStore;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.ResolvedArtifacts;
import provision.engine.Result;
import provision.engine.Task;
import provision.journal.StateFolder;
import provision.plan.Check;
import provision.plan.Stage;
import provision.ssh.Connector;
import provision.ssh.SshOptions;
import provision.stages.Stages;

/** Stages without content, and an engine that reports the results that a test has planted. */
final class FakeInstaller implements Installer {
    final List<Request> requests = new ArrayList<>();
    final List<Task> ran = new ArrayList<>();
    final Set<Task> failing = new HashSet<>();
    final List<Finding> preflightFindings = new ArrayList<>();
    Runnable duringStage = () -> {};
    BiConsumer<Request, Consumer<Event>> afterPreflight = (request, listener) -> {};

    @Override
    public List<Stage> stages() {
        return Stages.builtIn();
    }

    @Override
    public List<Check> preflight() {
        return List.of();
    }

    @Override
    public Outcome run(Request request, SshOptions ssh, Path cache, KubeconfigStore store, Consumer<Event> listener) {
        requests.add(request);
        ran.clear();
        request.inventoryFindings().stream()
                .filter(finding -> finding.id().startsWith("kubeconfig"))
                .forEach(finding -> listener.accept(new Event.Found("preflight", finding)));
        preflightFindings.forEach(finding -> listener.accept(new Event.Found("preflight", finding)));
        request.hosts()
                .forEach(host -> listener.accept(finished(
                        new Task("preflight", host),
                        preflightFindings.stream().anyMatch(each -> each.blocks() && host.equals(each.host()))
                                ? Result.FAILED
                                : Result.OK)));
        if (preflightFindings.stream().anyMatch(Finding::blocks)
                || request.inventoryFindings().stream()
                        .anyMatch(each -> each.blocks() && each.id().startsWith("kubeconfig"))) {
            return Outcome.REFUSED;
        }
        if (request.mode() == Request.Mode.PREFLIGHT) {
            return Outcome.DONE;
        }
        afterPreflight.accept(request, listener);
        Project project =
                new Project(request.cluster(), List.of(), request.stages(), request.hosts(), new StateFolder(cache));
        String failedStage = null;
        for (Task task : project.tasks()) {
            if (!request.selected().test(task) || !project.withinLimit(task)) {
                continue;
            }
            if (failedStage != null && !failedStage.equals(task.stage())) {
                listener.accept(finished(task, Result.BLOCKED));
            } else if (!perform(task, request.mode(), listener)) {
                failedStage = task.stage();
            }
        }
        if (failedStage == null && request.mode() == Request.Mode.APPLY) {
            store.writeKubeconfig(store.readKubeconfig().orElse(new Secret("kind: Config")));
        }
        return failedStage == null ? Outcome.DONE : Outcome.FAILED;
    }

    private boolean perform(Task task, Request.Mode mode, Consumer<Event> listener) {
        ran.add(task);
        listener.accept(new Event.Started(task.stage(), task.host()));
        duringStage.run();
        if (failing.contains(task)) {
            listener.accept(new Event.Found(
                    task.stage(), Finding.error("service-unhealthy", "it died").on(task.host())));
            listener.accept(finished(task, Result.FAILED));
            return false;
        }
        listener.accept(new Event.Changed(task.stage(), task.host(), "write /etc/" + task.stage(), "-old\n+new"));
        listener.accept(finished(task, mode == Request.Mode.APPLY ? Result.CHANGED : Result.WOULD_CHANGE));
        return true;
    }

    private static Event finished(Task task, Result result) {
        return new Event.Finished(task.stage(), task.host(), result, Duration.ofMillis(1200), "");
    }

    @Override
    public ResolvedArtifacts stock(
            Request request,
            List<String> architectures,
            boolean builtOnly,
            SshOptions ssh,
            Path cache,
            Consumer<Event> listener)
            throws InterruptedException {
        return new SshInstaller(Clock.systemUTC()).stock(request, architectures, builtOnly, ssh, cache, listener);
    }

    @Override
    public Connector connector(SshOptions ssh) {
        return new SshInstaller(Clock.systemUTC()).connector(ssh);
    }
}
