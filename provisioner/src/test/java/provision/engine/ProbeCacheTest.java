package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Site;
import provision.testing.LocalShell;
import provision.testing.Recorded;
import provision.testing.Sites;

class ProbeCacheTest {
    private final Site site = Sites.of(1, 1).build();
    private final Machine host = site.machines().values().iterator().next();
    private final List<Event> commands = new ArrayList<>();
    private Path file;
    private Probe<String> exists;
    private Fleet fleet;

    @BeforeEach
    void beginRecall(@TempDir Path folder) {
        file = folder.resolve("file");
        exists = Probe.exists(file.toString());
        fleet = new Fleet(site, Map.of(host.name(), new LocalShell(folder)), new Brake(), null, commands::add);
        fleet.beginRecall();
    }

    private boolean isThere(Observations seen) {
        return seen.get(exists).isPresent();
    }

    @Test
    void goodNewsIsAskedForOnce() throws IOException {
        Files.createFile(file);
        fleet.observe(host, List.of(exists));

        assertThat(isThere(fleet.confirm(host, List.of(exists), this::isThere))).isTrue();
        assertThat(commands).hasSize(1);
    }

    @Test
    void badNewsIsAskedForAgainAndEndsTheRecall() throws IOException {
        fleet.observe(host, List.of(exists));
        Files.createFile(file);

        assertThat(isThere(fleet.confirm(host, List.of(exists), this::isThere))).isTrue();
        Files.delete(file);
        assertThat(isThere(fleet.confirm(host, List.of(exists), this::isThere))).isFalse();
    }

    @Test
    void aChangeEndsTheRecall() throws IOException {
        Files.createFile(file);
        fleet.observe(host, List.of(exists));

        fleet.apply(host, Change.of("remove it", Script.of("exists", "/").after("rm file\n")));

        assertThat(isThere(fleet.confirm(host, List.of(exists), this::isThere))).isFalse();
    }

    @Test
    void theListOfNodesAnswersForThoseInItAndNoOthers() {
        ProbeCache recall = new ProbeCache();
        List<Probe<?>> list = List.of(Kubectl.nodes());
        String items = "{\"items\": [{\"metadata\": {\"name\": \"a\"}, \"spec\": {\"podCIDR\": \"10.244.1.0/24\"}}]}";
        recall.keep(host, list, Recorded.answers().present("nodes", items).to(list), System.nanoTime());

        Observations seen = recall.known(host, List.of(Kubectl.node("a"))).orElseThrow();

        assertThat(seen.get(Kubectl.node("a")).ignoringUnknown().orElseThrow().podRange())
                .isEqualTo("10.244.1.0/24");
        assertThat(recall.known(host, List.of(Kubectl.node("b")))).isEmpty();
    }
}
