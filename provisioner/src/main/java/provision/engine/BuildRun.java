package provision.engine;

import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Supplied;
import provision.diagnostic.Finding;
import provision.ssh.Connector;

/** {@code provision build}: makes every binary that has a recipe, and obtains nothing else. */
public final class BuildRun {
    private BuildRun() {}

    /** With no architectures given, the hosts are asked for theirs. */
    public static ResolvedArtifacts run(
            Request request,
            List<String> architectures,
            Connector connector,
            ArtifactResolver supplies,
            Clock clock,
            Consumer<Event> listener)
            throws InterruptedException {
        ResolvedArtifacts needs = Engine.stock(
                request, architectures, connector, new ArtifactResolver(supplies.local(), List.of()), clock, listener);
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
