package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import provision.cluster.Cluster;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.ServiceSpec;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Procedure;
import provision.plan.Rollout;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.TextFile;
import provision.plan.Work;
import provision.stages.Blueprints;
import provision.testing.FakeArtifacts;
import provision.testing.Sites;

/** The engine with stages of its own making, on hosts in memory and by a clock that the test drives. */
class EngineTest {
    private static final Finding SHUT = Finding.error("etcd-quorum", "the others are down");

    private final FakeHosts hosts = new FakeHosts();
    private final Cluster cluster = Sites.of(1, 3).cluster();
    private final List<Event> events = new CopyOnWriteArrayList<>();
    private List<Check> checks = List.of();
    private Set<String> waivers = Set.of();
    private boolean agrees = true;

    private Outcome run(Request.Mode mode, Stage... stages) {
        events.clear();
        hosts.changes.clear();
        Procedure procedure = new Procedure() {
            @Override
            public String name() {
                return "try";
            }

            @Override
            public Binaries binaries() {
                return Binaries.NONE;
            }

            @Override
            public Optional<String> question(Site site, List<Finding> preflight) {
                return Optional.of("Go on?");
            }
        };
        Request request = new Request(
                cluster,
                Blueprints.of(cluster),
                List.of(),
                List.of(stages),
                checks,
                mode,
                Set.of("node1", "node2", "node3"),
                task -> true,
                false,
                waivers,
                4,
                procedure,
                question -> agrees,
                new Typed("provision try", null));
        return new Engine(
                        hosts, new ArtifactResolver(new FakeArtifacts(), List.of()), hosts, hosts.clock(), events::add)
                .run(request);
    }

    private static StageSpec stage(String name, Work work) {
        return StageSpec.of(name, "", Role.ALL, (site, host) -> work);
    }

    private static StageSpec writing(String content) {
        return StageSpec.of(
                "write",
                "",
                Role.ALL,
                (site, host) -> Work.NONE.want(
                        TextFile.of(HostRecord.PATH, site.record(host).render()), TextFile.of("/etc/a", content)));
    }

    private static Service service(String description) {
        return new Service(
                new ServiceSpec("a", description, List.of("/bin/a"), Map.of(), List.of(), false),
                List.of("/etc/a"),
                Expectation.none("a"));
    }

    /** Its gate is shut on the host that is named. */
    private static StageSpec rolling(Work work, String shutOn, Function<Finding, Optional<Finding>> putOff) {
        return stage("roll", work)
                .needing(Need.sameHost("write"))
                .rolling((site, host) -> Optional.of(Rollout.behind(
                                Expectation.finding(
                                        "the others", host.name().equals(shutOn) ? List.of(SHUT) : List.of()),
                                "a",
                                Expectation.none("a"),
                                context -> {})
                        .orPutOff(putOff)));
    }

    private void startService() {
        assertThat(run(
                        Request.Mode.APPLY,
                        writing("1"),
                        rolling(Work.NONE.run(service("first")), "node2", shut -> Optional.empty())))
                .as("a first start waits for no gate")
                .isEqualTo(Outcome.DONE);
    }

    private List<String> found() {
        return events.stream()
                .flatMap(event -> event instanceof Event.Found found
                        ? Stream.of(found.finding().id() + " " + found.finding().host())
                        : Stream.empty())
                .toList();
    }

    private List<Result> results(String stage) {
        return events.stream()
                .flatMap(event ->
                        event instanceof Event.Finished end && end.stage().equals(stage)
                                ? Stream.of(end)
                                : Stream.empty())
                .sorted(Comparator.comparing(Event.Finished::host))
                .map(Event.Finished::result)
                .toList();
    }

    private List<String> restarts() {
        return hosts.changes.stream()
                .filter(change -> change.contains("restart"))
                .map(change -> change.split(" ")[0])
                .toList();
    }

    @Test
    void aDryRunNamesWhatARunThenDoesOnce() {
        assertThat(run(Request.Mode.DRY_RUN, writing("1"))).isEqualTo(Outcome.DONE);
        assertThat(results("write")).containsOnly(Result.WOULD_CHANGE);
        assertThat(hosts.changes).isEmpty();

        run(Request.Mode.APPLY, writing("1"));
        assertThat(hosts.files).containsEntry("node3 /etc/a", "1");

        run(Request.Mode.APPLY, writing("1"));
        assertThat(results("write")).containsOnly(Result.OK);
        assertThat(hosts.changes).isEmpty();
    }

    @Test
    void anErrorOnOneHostChangesNoneUnlessItIsWaived() {
        checks = List.of(new Check() {
            @Override
            public List<Finding> judge(Site site, Machine host, Observations seen) {
                return host.name().equals("node3") ? List.of(Finding.error("host-cpu", "too few")) : List.of();
            }
        });
        assertThat(run(Request.Mode.APPLY, writing("1"))).isEqualTo(Outcome.REFUSED);
        assertThat(results("preflight")).containsExactly(Result.OK, Result.OK, Result.FAILED);
        assertThat(hosts.changes).isEmpty();

        waivers = Set.of("host-cpu");
        assertThat(run(Request.Mode.APPLY, writing("1"))).isEqualTo(Outcome.DONE);
    }

    @Test
    void withoutConsentNothingChanges() {
        agrees = false;
        assertThat(run(Request.Mode.APPLY, writing("1"))).isEqualTo(Outcome.DECLINED);
        assertThat(hosts.changes).isEmpty();
    }

    @Test
    void nothingIsChangedOnAnAnswerThatCouldNotBeRead() {
        Work work = Work.NONE.then(
                "look",
                FakeHosts.UNREADABLE,
                seen -> Work.NONE.want(TextFile.of(
                        "/etc/a", seen.known(FakeHosts.UNREADABLE, "it").orElse("absent"))));
        assertThat(run(Request.Mode.APPLY, stage("look", work))).isEqualTo(Outcome.FAILED);
        assertThat(found()).contains("probe-failed node1");
        assertThat(hosts.changes).isEmpty();
    }

    @Test
    void aWaitSpeaksUpAndEndsByTheClockAndBlocksOnlyItsOwnHost() {
        Expectation never = Expectation.of("the others", List.of(), seen -> {
                    hosts.pass(Duration.ofMinutes(30));
                    return List.of(SHUT);
                })
                .within(Duration.ofHours(1));
        Stage waiting = StageSpec.of(
                "wait",
                "",
                Role.ALL,
                (site, host) -> host.name().equals("node2") ? Work.NONE.expect(never) : Work.NONE);
        Instant start = hosts.clock().instant();

        assertThat(run(Request.Mode.APPLY, waiting, writing("1").needing(Need.sameHost("wait"))))
                .isEqualTo(Outcome.FAILED);
        assertThat(hosts.clock().instant()).isEqualTo(start.plus(Duration.ofHours(1)));
        assertThat(events).hasAtLeastOneElementOfType(Event.Waiting.class);
        assertThat(results("write")).containsExactly(Result.CHANGED, Result.BLOCKED, Result.CHANGED);
    }

    @Test
    void aShutGateHaltsARolloutBeforeThatHostIsTouched() {
        startService();
        assertThat(run(
                        Request.Mode.APPLY,
                        writing("1"),
                        rolling(Work.NONE.run(service("second")), "node2", shut -> Optional.empty())))
                .isEqualTo(Outcome.FAILED);
        assertThat(results("roll")).containsExactly(Result.CHANGED, Result.FAILED, Result.BLOCKED);
        assertThat(hosts.changes).allMatch(change -> change.startsWith("node1 "));
    }

    @Test
    void aKeptDefinitionIsRestartedForItsInputsAndAShutGateMayOnlyWarn() {
        startService();
        Stage renewing = rolling(
                Work.NONE.runAsDefined(service("second")),
                "node2",
                shut -> Optional.of(Finding.warning("renewal-restart-put-off", "later")));
        assertThat(run(Request.Mode.APPLY, writing("2"), renewing)).isEqualTo(Outcome.DONE);
        assertThat(restarts()).containsExactly("node1", "node3");
        assertThat(found()).containsExactly("renewal-restart-put-off node2");
        assertThat(hosts.files.get("node1 /etc/systemd/system/a.service")).contains("first");

        run(Request.Mode.APPLY, writing("2"), rolling(Work.NONE.run(service("first")), "", shut -> Optional.empty()));
        assertThat(restarts()).containsExactly("node2");
    }

    @Test
    void statusNamesDriftAndChangesNothing() {
        run(Request.Mode.APPLY, writing("1"));
        hosts.files.put("node2 /etc/a", "edited");
        assertThat(run(Request.Mode.STATUS, writing("1"))).isEqualTo(Outcome.FAILED);
        assertThat(found()).containsExactly("drift node2");
        assertThat(hosts.changes).isEmpty();
    }
}
