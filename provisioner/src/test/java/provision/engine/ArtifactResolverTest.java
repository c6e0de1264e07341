package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.Progress;
import provision.artifacts.Source;
import provision.artifacts.Supply;
import provision.cluster.Cluster;
import provision.plan.Up;
import provision.stages.Blueprints;
import provision.testing.Sites;

class ArtifactResolverTest {
    @ParameterizedTest
    @CsvSource({"3.6.5, true, true", "3.5.16, true, false", "3.6.5, false, false"})
    void etcdutlComesAlongWhereARestoreNeedsItAndASourceHasIt(
            String version, boolean sourced, boolean wanted, @TempDir Path cache) throws InterruptedException {
        Cluster cluster = Sites.of(1, 1).with("etcd_version: " + version).cluster();
        Source source = new Source() {
            @Override
            public boolean takes(ArtifactRequest want) {
                return sourced;
            }

            @Override
            public Supply obtain(List<ArtifactRequest> wants, Consumer<Progress> progress) {
                return new Supply(Map.of(), List.of());
            }
        };
        Request request = new Request(
                cluster,
                Blueprints.of(cluster),
                List.of(),
                List.of(),
                List.of(),
                Request.Mode.APPLY,
                Set.of("node1"),
                task -> true,
                false,
                Set.of(),
                1,
                Up.PROCEDURE,
                question -> true,
                new Typed("provision fetch", null));

        ResolvedArtifacts stock = new ArtifactResolver(Artifacts.of(cluster, cache), List.of(source))
                .forArchitectures(request, List.of("amd64"), new Reporter(event -> {}, Set.of()));

        assertThat(stock.wants().contains(new ArtifactRequest("etcdutl", "amd64", version)))
                .isEqualTo(wanted);
    }
}
