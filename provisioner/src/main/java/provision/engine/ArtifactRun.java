package provision.engine;

import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Supplied;
import provision.diagnostic.Finding;
import provision.ssh.Connector;

/** Obtains files, and changes no host. With architectures given, it connects to none either. */
public record ArtifactRun(Connector connector, ArtifactResolver supplies, Clock clock, Consumer<Event> listener) {
    /** All that the hosts need. */
    public ResolvedArtifacts fetch(Request request, List<String> architectures) throws InterruptedException {
        Reporter reporter = new Reporter(listener, request.waivers());
        PendingBuilds making = new PendingBuilds(supplies, reporter, clock);
        if (!architectures.isEmpty()) {
            return making.complete(() -> supplies.forArchitectures(request, architectures, reporter));
        }
        Parallel parallel = Parallel.of(request.forks());
        try {
            Survey survey = Survey.take(request, connector, supplies.local(), parallel, clock, reporter);
            return making.complete(() -> supplies.forInventory(request, survey, reporter, parallel));
        } finally {
            parallel.pool().shutdownNow();
        }
    }

    /** Every binary that has a recipe, and nothing else. */
    public ResolvedArtifacts build(Request request, List<String> architectures) throws InterruptedException {
        ResolvedArtifacts needs = new ArtifactRun(
                        connector, new ArtifactResolver(supplies.local(), List.of()), clock, listener)
                .fetch(request, architectures);
        List<ArtifactRequest> wants = request.cluster().builds().recipes().keySet().stream()
                .flatMap(name -> {
                    List<ArtifactRequest> used = needs.wants().stream()
                            .filter(want -> want.name().equals(name))
                            .toList();
                    return (used.isEmpty() ? needs.wants() : used)
                            .stream().map(want -> new ArtifactRequest(name, want.arch(), ""));
                })
                .distinct()
                .toList();
        List<Finding> remarks =
                needs.findings().stream().filter(finding -> !finding.blocks()).toList();
        return new PendingBuilds(supplies, new Reporter(listener, request.waivers()), clock).complete(() -> {
            Supplied supplied = Supplied.obtain(supplies.local(), supplies.sources(), wants, progress -> {});
            return new ResolvedArtifacts(
                    wants,
                    supplied,
                    Stream.concat(remarks.stream(), supplied.findings().stream())
                            .toList());
        });
    }
}
