package provision.engine;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.Maker;
import provision.artifacts.Progress;
import provision.artifacts.Supplied;
import provision.diagnostic.Finding;

/** The builds that the sources left pending. They belong to no stage of a playbook, and are shown as "build". */
record PendingBuilds(ArtifactResolver supplies, Reporter reporter, Clock clock) {
    private static final String STAGE = "build";

    boolean isPending() {
        return !pending().isEmpty();
    }

    /** The same files, with a stand-in for each pending one, so that a plan can be shown. */
    Artifacts foresee(Artifacts artifacts) {
        return isPending() && artifacts instanceof Supplied supplied ? supplied.foreseeing(pending()) : artifacts;
    }

    /** Nothing is pending afterwards, unless one of the findings is an error. */
    List<Finding> run() throws InterruptedException {
        List<Finding> findings = new ArrayList<>();
        Map<String, Instant> started = new ConcurrentHashMap<>();
        for (Maker maker : makers().toList()) {
            findings.addAll(maker.make(progress -> {
                Instant start = started.computeIfAbsent(progress.subject(), subject -> clock.instant());
                reporter.emit(event(progress, Duration.between(start, clock.instant())));
            }));
        }
        return findings;
    }

    /** For the commands that stop short of preflight: builds, and takes stock again. */
    ResolvedArtifacts complete(Stocktaking stocktaking) throws InterruptedException {
        ResolvedArtifacts stock = stocktaking.take();
        if (isPending() && stock.findings().stream().noneMatch(Finding::blocks)) {
            List<Finding> built = run();
            stock = built.stream().anyMatch(Finding::blocks) ? stock : stocktaking.take();
            return new ResolvedArtifacts(stock.wants(), stock.artifacts(), merge(stock.findings(), built));
        }
        return stock;
    }

    /** What was pending no longer is, whether it was built or has failed. */
    static List<Finding> merge(List<Finding> before, List<Finding> built) {
        return Stream.concat(
                        before.stream().filter(finding -> !finding.id().matches("build-pending|go-link-memory")),
                        built.stream())
                .distinct()
                .toList();
    }

    private static Event event(Progress progress, Duration took) {
        String text = progress.subject() + ", " + progress.note();
        return switch (progress.state()) {
            case DONE -> new Event.Finished(STAGE, null, Result.CHANGED, took, text);
            case FAILED -> new Event.Finished(STAGE, null, Result.FAILED, took, text);
            default -> new Event.Waiting(STAGE, null, text, took);
        };
    }

    private List<ArtifactRequest> pending() {
        return makers().flatMap(maker -> maker.pending().stream()).toList();
    }

    private Stream<Maker> makers() {
        return supplies.sources().stream().filter(Maker.class::isInstance).map(Maker.class::cast);
    }

    interface Stocktaking {
        ResolvedArtifacts take() throws InterruptedException;
    }
}
