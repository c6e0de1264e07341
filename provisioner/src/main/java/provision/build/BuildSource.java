package provision.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Maker;
import provision.artifacts.Progress;
import provision.artifacts.Supply;
import provision.cluster.Builds;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.ssh.Connector;
import provision.ssh.SshTarget;

/** Delivers the binaries that {@code artifacts} has a {@code build} entry for. */
public final class BuildSource implements Maker {
    private final Builds builds;
    private final Builder builder;
    private final Scope scope;
    private final Set<String> waivers;
    private final List<ArtifactRequest> pending = new ArrayList<>();
    private final Map<ArtifactRequest, Path> made = new HashMap<>();

    /** How far a command goes. */
    public enum Scope {
        /** Only the cache is looked at, and not the machine that builds. */
        CACHED,
        /** What the hosts need. */
        WANTED
    }

    /** The waivers are the ids given to {@code --skip-check}. */
    public BuildSource(Builds builds, Connector connector, Path cache, Scope scope, Set<String> waivers) {
        this.waivers = waivers;
        this.builds = builds;
        this.builder = new Builder(builds, connector, cache);
        this.scope = scope;
    }

    @Override
    public boolean takes(ArtifactRequest want) {
        return !want.isImage() && builds.recipes().containsKey(want.name());
    }

    @Override
    public Supply obtain(List<ArtifactRequest> wants, Consumer<Progress> progress) {
        pending.clear();
        Map<ArtifactRequest, Path> files = new LinkedHashMap<>();
        Set<Finding> findings = new LinkedHashSet<>();
        for (ArtifactRequest want : wants) {
            Builder.Prospect prospect = prospect(want);
            prospect.findings().forEach(finding -> findings.add(isWaived(finding) ? finding.waive() : finding));
            prospect.built().ifPresentOrElse(file -> files.put(want, file), () -> pending.add(want));
        }
        SshTarget host = builds.host();
        if (!pending.isEmpty() && findings.stream().noneMatch(Finding::blocks)) {
            findings.add(Finding.info("build-pending", "binaries are yet to be built, and are checked once they are")
                    .seen(pending.stream()
                            .map(want -> builds.recipes().get(want.name()) + ", for " + want.arch())
                            .collect(Collectors.joining("\n")))
                    .fix("nothing: `provision up` builds them on " + (host == null ? "your machine" : host.name())
                            + " before it changes a host, and `provision build` does only that"));
        }
        return new Supply(files, List.copyOf(findings));
    }

    /** The others leave nothing to build from or with. */
    private boolean isWaived(Finding finding) {
        return waivers.contains(finding.id())
                && finding.id().matches("go-(link-memory|version|c-compiler|module-download)|build-disk");
    }

    private Builder.Prospect prospect(ArtifactRequest want) {
        if (made.containsKey(want)) {
            return new Builder.Prospect(Optional.of(made.get(want)), List.of());
        }
        return scope == Scope.CACHED
                ? builder.latest(want.name(), want.arch())
                : builder.examine(want.name(), want.arch());
    }

    @Override
    public List<ArtifactRequest> pending() {
        return List.copyOf(pending);
    }

    /** Stops at the first failure, since the next build would mostly take as long to fail alike. */
    @Override
    public List<Finding> make(Consumer<Progress> progress) throws InterruptedException {
        List<Finding> findings = new ArrayList<>();
        try (builder) {
            for (ArtifactRequest want : pending) {
                Optional<Path> built = build(want, progress, finding -> {
                    findings.add(isWaived(finding) ? finding.waive() : finding);
                    return findings.stream().noneMatch(Finding::blocks);
                });
                if (built.isEmpty()) {
                    break;
                }
                made.put(want, built.get());
            }
        } catch (Failure failure) {
            findings.addAll(failure.findings());
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return findings;
    }

    private Optional<Path> build(ArtifactRequest want, Consumer<Progress> progress, Predicate<Finding> admit) {
        String subject = want.name() + " for " + want.arch();
        SshTarget host = builds.host();
        String note = "building on " + (host == null ? "your machine" : host.name());
        progress.accept(new Progress(subject, Progress.State.STARTED, 0, 0, note));
        Optional<Path> built = Optional.empty();
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        ScheduledFuture<?> heartbeat = timer.scheduleAtFixedRate(
                () -> progress.accept(new Progress(subject, Progress.State.RUNNING, 0, 0, note)),
                1,
                1,
                TimeUnit.MINUTES);
        try {
            built = builder.build(want.name(), want.arch(), admit);
            return built;
        } finally {
            heartbeat.cancel(false);
            timer.shutdown();
            long size = built.map(file -> file.toFile().length()).orElse(0L);
            progress.accept(
                    built.isPresent()
                            ? new Progress(subject, Progress.State.DONE, size, size, "built")
                            : new Progress(subject, Progress.State.FAILED, 0, 0, "not built"));
        }
    }
}
