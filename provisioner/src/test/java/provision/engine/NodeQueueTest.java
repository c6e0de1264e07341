package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observer;
import provision.plan.ActionContext;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.NodeRollout;
import provision.plan.Procedure;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.TextFile;
import provision.plan.Work;
import provision.stages.Blueprints;
import provision.testing.FakeArtifacts;
import provision.testing.Sites;

/** The order of a rollout, on hosts in memory. node1 is the control plane. */
class NodeQueueTest {
    private final FakeHosts hosts = new FakeHosts();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final List<Event> events = new CopyOnWriteArrayList<>();
    private Sites sites = Sites.of(1, 6).with("serial: 40%");
    private Set<String> unchanged = Set.of();
    private Set<String> down = Set.of();
    private Set<String> harmed = Set.of();
    private Set<String> unfinished = Set.of();
    private Set<String> special = Set.of();

    private final class Fake implements NodeRollout {
        private final String name;

        Fake(Machine host) {
            name = host.name();
        }

        @Override
        public Object kind() {
            return special.contains(name);
        }

        @Override
        public boolean alone() {
            return false;
        }

        @Override
        public boolean unfinished() {
            return unfinished.contains(name);
        }

        @Override
        public boolean serving(Observer observer) {
            return !down.contains(name);
        }

        @Override
        public boolean drains(Observer observer) {
            return false;
        }

        @Override
        public void begin(ActionContext context, Set<String> batch, boolean drains) {
            log.add("begin " + new TreeSet<>(batch));
        }

        @Override
        public Work drain() {
            return Work.NONE;
        }

        @Override
        public void prove(ActionContext context, boolean canary) {
            log.add("prove " + name);
            if (harmed.contains(name)) {
                throw new Failure(Finding.error("node-port", "closed"));
            }
        }

        @Override
        public Work release(boolean drained) {
            return Work.NONE;
        }

        @Override
        public void pass(ActionContext context, boolean drained) {}

        @Override
        public Undone takeBack(ActionContext context, boolean drained) {
            log.add("back " + name);
            return new Undone(List.of("/etc/a", "/etc/b"), true);
        }
    }

    private StageSpec writing(String name) {
        return StageSpec.of(
                        name,
                        "",
                        Role.NODES,
                        (site, host) -> unchanged.contains(host.name())
                                ? Work.NONE
                                : Work.NONE.want(TextFile.of("/etc/" + name, "new")))
                .rollingNodes((site, host) -> Optional.of(new Fake(host)));
    }

    private Outcome run(Request.Mode mode) {
        return run(mode, writing("a"), writing("b").needing(Need.sameHost("a"), Need.ended("a")));
    }

    /** With one thread, which a node that waited on its own would never give up. */
    private Outcome run(Request.Mode mode, Stage... stages) {
        Procedure procedure = new Procedure() {
            @Override
            public String name() {
                return "try";
            }

            @Override
            public Binaries binaries() {
                return Binaries.NONE;
            }
        };
        Cluster cluster = sites.cluster();
        Request request = new Request(
                cluster,
                Blueprints.of(cluster),
                List.of(),
                List.of(stages),
                List.of(),
                mode,
                cluster.nodes().stream().map(Node::name).collect(Collectors.toSet()),
                task -> true,
                false,
                Set.of(),
                1,
                procedure,
                question -> true,
                new Typed("provision try", null));
        return new Engine(
                        hosts, new ArtifactResolver(new FakeArtifacts(), List.of()), hosts, hosts.clock(), events::add)
                .run(request);
    }

    private List<String> batches() {
        return log.stream()
                .filter(line -> line.startsWith("begin"))
                .map(line -> line.substring("begin ".length()))
                .distinct()
                .toList();
    }

    @Test
    void aWorkerGoesFirstThroughAllItsStagesAndThenBatchesFollow() {
        assertThat(run(Request.Mode.APPLY)).isEqualTo(Outcome.DONE);

        assertThat(batches()).containsExactly("[node2]", "[node3, node4]", "[node5, node6]", "[node1]");
        assertThat(hosts.changes)
                .startsWith("node2 install-file /etc/a", "node2 install-file /etc/b")
                .hasSize(12);
        assertThat(log).filteredOn(line -> line.startsWith("prove")).hasSize(6);
    }

    @Test
    void aDryRunEndsWithTheSameOrder() {
        run(Request.Mode.DRY_RUN);

        assertThat(((Event.Found) events.get(events.size() - 1))
                        .finding()
                        .evidence()
                        .lines())
                .containsExactly(
                        "1. node2: create /etc/a",
                        "2. node3, node4: create /etc/a",
                        "3. node5, node6: create /etc/a",
                        "4. node1: create /etc/a");
        assertThat(log).isEmpty();
        assertThat(hosts.changes).isEmpty();
    }

    @Test
    void aFailureIsTakenBackAndHaltsTheRest() {
        harmed = Set.of("node3");

        assertThat(run(Request.Mode.APPLY)).isEqualTo(Outcome.FAILED);

        assertThat(log).filteredOn(line -> line.startsWith("back")).containsExactly("back node3");
        assertThat(hosts.changes).noneMatch(change -> change.matches("node[156] .*"));
    }

    @Test
    void nodesWithNothingToChangeOrToLoseDoNotQueue() {
        unchanged = Set.of("node2", "node3");
        down = Set.of("node6");

        run(Request.Mode.APPLY);

        assertThat(hosts.changes.get(0)).startsWith("node6");
        assertThat(batches()).containsExactly("[node4]", "[node1, node5]");
    }

    @Test
    void anUnfinishedTurnComesFirstAndEachKindOfChangeHasItsCanary() {
        unfinished = Set.of("node5");
        unchanged = Set.of("node5");
        special = Set.of("node4", "node6");

        run(Request.Mode.APPLY);

        assertThat(batches()).containsExactly("[node5]", "[node2]", "[node4]", "[node3, node6]", "[node1]");
    }

    @Test
    void aStageOfTheWholeClusterSplitsTheTurns() {
        sites = Sites.of(1, 2);
        Stage between =
                StageSpec.of("between", "", Set.of(), (site, host) -> Work.NONE).needing(Need.listed("a", Set.of()));

        assertThat(run(
                        Request.Mode.APPLY,
                        writing("a"),
                        between,
                        writing("b").needing(Need.listed("between", Set.of()))))
                .isEqualTo(Outcome.DONE);

        assertThat(log)
                .filteredOn(line -> line.startsWith("prove"))
                .containsExactly("prove node2", "prove node1", "prove node2", "prove node1");
    }

    @Test
    void aTurnThatAnotherStageCutsShortIsTakenBack() {
        Stage failing = StageSpec.of(
                        "step",
                        "",
                        Role.ALL,
                        (site, host) -> Work.NONE.expect(
                                Expectation.finding("it", List.of(Finding.error("step-failed", "no")))))
                .needing(Need.sameHost("a"));

        run(Request.Mode.APPLY, writing("a"), failing, writing("b").needing(Need.sameHost("step")));

        assertThat(log).containsExactly("begin [node2]", "back node2");
    }
}
