package provision.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.Binary;
import provision.backup.HostBackups;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.Version;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;
import provision.stages.Blueprints;
import provision.stages.Stages;
import provision.testing.FakeArtifacts;
import provision.testing.Recorded;
import provision.testing.Sites;

/** Two control-plane hosts and a worker, on their way to 1.34.3. */
class UpgradeTest {
    private static final String SERVED = Stream.of(
                    "etcd",
                    "kube-apiserver",
                    "kube-controller-manager",
                    "kube-scheduler",
                    "containerd",
                    "kubelet",
                    "kube-proxy",
                    "flanneld")
            .map(name -> "served " + name)
            .collect(Collectors.joining("\n"));

    /** By service, or by host and service. */
    private final Map<String, String> running = new HashMap<>(Map.of("etcd", "3.5.16", "containerd", "1.7.24"));

    private Set<String> limit = Set.of("node1", "node2", "node3");
    private String wantedEtcd = "3.5.16";
    private String wantedContainerd = "1.7.24";
    private String kubernetes = "1.33.4";
    private String nodeSpec = "{}";
    private Optional<String> unfinished = Optional.empty();

    private Site site() {
        Site site = Sites.of(2, 3)
                .facts("node1", SERVED)
                .facts("node2", SERVED)
                .facts("node3", SERVED)
                .artifacts(new FakeArtifacts() {
                    @Override
                    public Optional<Binary> binary(String name, String arch) {
                        String wanted = name.equals("etcd") ? wantedEtcd : wantedContainerd;
                        return super.binary(name, arch)
                                .map(usual -> name.matches("etcd|containerd")
                                        ? new FakeBinary(
                                                usual.path(), 1, usual.sha256(), usual.elf(), Optional.of(wanted))
                                        : usual);
                    }
                })
                .build();
        return new Site(
                site.cluster(),
                site.machines(),
                limit,
                site.addresses(),
                site.clusterId(),
                site.trust(),
                site.artifacts(),
                site.clock(),
                Blueprints.of(site.cluster()));
    }

    private String version(String host, String service) {
        return running.getOrDefault(host + " " + service, running.getOrDefault(service, kubernetes));
    }

    /** A worker outside the limit is not reached. */
    private Assessment assessment(boolean whole) {
        Site site = site();
        List<Standing> hosts = new ArrayList<>();
        List<KubeNode> nodes = new ArrayList<>();
        for (Machine host : site.machines().values()) {
            Map<String, Set<Version>> versions = new HashMap<>();
            List<String> outdated = new ArrayList<>();
            for (String service : Standing.services(site, host)) {
                Version now = Version.find(version(host.name(), service)).orElseThrow();
                versions.put(service, Set.of(now));
                site.version(service, host).filter(next -> !next.equals(now)).ifPresent(next -> outdated.add(service));
            }
            if (!host.name().equals("node3") || limit.contains("node3")) {
                hosts.add(new Standing(host, outdated, Map.of(), List.of(), versions, unfinished));
            }
            nodes.add(new KubeNode(Documents.parse(
                    "{\"metadata\":{\"name\":\"%s\"},\"spec\":%s,\"status\":{\"nodeInfo\":{\"kubeletVersion\":\"v%s\"}}}"
                            .formatted(host.name(), nodeSpec, version(host.name(), "kubelet")))));
        }
        return new Assessment(site, hosts, nodes, whole, List.of(), List.of());
    }

    private List<Finding> skew() {
        return new Skew(assessment(true)).findings();
    }

    @ParameterizedTest
    @CsvSource({"1.33.4,", "1.34.1,", "1.34.9,", "1.32.3, upgrade to 1.33.13 first", "1.35.0, go forward with 1.35"})
    void kubernetesGoesOneMinorForwardOrStaysWithinIt(String from, String fix) {
        kubernetes = from;

        assertThat(skew()).hasSize(fix == null ? 0 : 1).allSatisfy(finding -> {
            assertThat(finding.blocks()).isTrue();
            assertThat(finding.fix()).startsWith(fix);
        });
    }

    @Test
    void aHalfUpgradedClusterIsAccepted() {
        running.putAll(Map.of("node1 kube-apiserver", "1.34.3", "node3 kubelet", "1.31.0"));

        assertThat(skew()).isEmpty();
    }

    @Test
    void aKubeletOutsideTheLimitMayNotFallFourBehind() {
        limit = Set.of("node1", "node2");
        running.put("node3 kubelet", "1.30.3");

        assertThat(skew())
                .extracting(Finding::evidence)
                .containsExactly("kubelet is 1.30.3 on node3\nkube-apiserver 1.34.3 works with 1.31 and newer");
        assertThat(assessment(true).behind()).containsExactly("node3");
    }

    @Test
    void aWorkerWaitsForEveryApiserver() {
        limit = Set.of("node3");
        running.put("node1 kube-apiserver", "1.34.3");
        assertThat(skew())
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).startsWith("kube-apiserver is 1.33.4 on node2\n"));

        running.put("node2 kube-apiserver", "1.34.3");
        assertThat(skew()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "3.4.30, 3.5.16,,",
        "3.5.32, 3.6.5,,",
        "3.5.31, 3.6.5, upgrade-etcd-patch, ERROR",
        "3.6.10, 3.7.4, upgrade-etcd-patch, ERROR",
        "3.6.11, 3.7.4,,",
        "3.5.16, 3.6.5, upgrade-etcd-patch, ERROR",
        "3.4.30, 3.6.5, upgrade-skew, ERROR",
        "3.6.5, 3.5.16, upgrade-skew, ERROR"
    })
    void etcdGoesOneMinorForward(String from, String to, String id, Severity severity) {
        running.put("etcd", from);
        wantedEtcd = to;

        assertThat(skew())
                .extracting(Finding::id, Finding::severity)
                .isEqualTo(id == null ? List.of() : List.of(tuple(id, severity)));
    }

    @ParameterizedTest
    @CsvSource({
        "1.7.24, 2.0.11,,",
        "1.7.24, 2.3.4,,",
        "2.2.7, 2.3.4,,",
        "1.7.24, 2.2.7, ERROR, upgrade to 2.0.11 first",
        "1.6.39, 2.3.4, ERROR, upgrade to 1.7.34 first",
        "2.1.9, 2.3.4, ERROR, upgrade to 2.2.7 first",
        "2.3.4, 1.7.34, WARNING, upstream does not test"
    })
    void containerdTakesUpstreamsSteps(String from, String to, Severity severity, String fix) {
        running.put("containerd", from);
        wantedContainerd = to;
        assertThat(skew()).hasSize(fix == null ? 0 : 1).allSatisfy(finding -> {
            assertThat(finding.severity()).isEqualTo(severity);
            assertThat(finding.fix()).startsWith(fix);
        });
    }

    @Test
    void anApiInUseStopsOnlyTheUpgradeThatRemovesIt() {
        String series = "apiserver_requested_deprecated_apis{group=\"a.k8s.io\",removed_release=\"%s\","
                + "resource=\"things\",subresource=\"\",version=\"v1beta1\"} 1\n";
        Function<String, Observations> counted = release -> Recorded.answers()
                .present("deprecated-apis.sh", series.formatted("") + series.formatted(release))
                .to(List.of(RemovedApis.probe()));
        assertThat(RemovedApis.findings(
                        assessment(true), Map.of("node1", counted.apply("1.35"), "node2", counted.apply("1.34"))))
                .extracting(Finding::severity, Finding::evidence)
                .containsExactly(tuple(Severity.ERROR, "a.k8s.io/v1beta1 things, removed in 1.34"));
        assertThat(RemovedApis.findings(assessment(true), Map.of("node1", counted.apply("1.35"))))
                .extracting(Finding::severity, Finding::host)
                .containsExactly(tuple(Severity.UNKNOWN, "node2"));
    }

    @Test
    void aRunThatGoesOnKeepsTheFirstBackupAndNeedsNoneOfABrokenCluster() {
        assertThat(assessment(true).backupFile()).isEqualTo("before-upgrade-from-1.33.4.backup");
        assertThat(assessment(false).backsUp()).isTrue();

        unfinished = Optional.of("/state/backups/first");
        assertThat(assessment(true).backupFile()).isEqualTo("during-upgrade.backup");
        assertThat(assessment(false).backsUp()).isFalse();
    }

    @Test
    void onlyWhatPodsRunUnderCallsForADrain() {
        kubernetes = "1.34.3";
        assertThat(assessment(true).due()).isFalse();

        running.putAll(Map.of("kube-proxy", "1.34.1", "node3 containerd", "1.7.20"));
        assertThat(assessment(true).drained()).extracting(Machine::name).containsExactly("node3");

        nodeSpec = "{\"unschedulable\":true}";
        assertThat(assessment(true).drained()).as("with every node cordoned").isEmpty();
    }

    @Test
    void everyBinaryIsReplacedOnceAndJustBeforeItsService() {
        Site site = site();
        Machine host = site.machines().get("node1");
        Standing everything = new Standing(host, site.binaries(host), Map.of(), List.of(), Map.of(), unfinished);
        Assessment assessment = new Assessment(site, List.of(everything), List.of(), true, List.of(), List.of());
        List<Stage> stages = new Phases(Stages.builtIn(), () -> assessment, new HostBackups(Path.of("unused"))).all();

        List<String> order = stages.stream()
                .filter(stage -> stage.name().matches("etcd|apiserver|control-plane|node|network|binaries"))
                .flatMap(stage -> steps(stage.describe(site, host)).map(step -> stage.name() + ": " + step))
                .toList();

        assertThat(order)
                .containsSubsequence(
                        "etcd: /usr/local/bin/etcd",
                        "etcd: run etcd",
                        "apiserver: /usr/local/bin/kube-apiserver",
                        "apiserver: run kube-apiserver",
                        "control-plane: /usr/local/bin/kube-scheduler",
                        "control-plane: run kube-scheduler",
                        "node: /usr/local/bin/kubelet",
                        "node: run containerd",
                        "node: run kubelet",
                        "network: /usr/local/bin/flanneld",
                        "network: run flanneld")
                .doesNotContain("control-plane: run kube-apiserver");
        for (String name : site.binaries(host)) {
            assertThat(order.stream()
                            .filter(step -> step.endsWith(": " + host.binary(name)))
                            .map(step -> step.split(":", 2)[0])
                            .distinct())
                    .as("the stages that want %s", name)
                    .hasSize(1);
        }
        for (int at = 0; at < stages.size(); at++) {
            assertThat(stages.get(at).needs().stream().map(Need::stage))
                    .containsAll(stages.subList(0, at).stream().map(Stage::name).toList());
        }
    }

    @Test
    void aHostThatHasNotJoinedIsNotUpgraded() {
        Site grown = Sites.of(1, 2).facts("node1", SERVED).build();

        assertThat(new Readiness().judgeTogether(grown, Map.of()))
                .extracting(Finding::id, Finding::host)
                .containsExactly(tuple("upgrade-not-installed", "node2"));
        assertThat(new Readiness().judgeTogether(Sites.of(1, 2).build(), Map.of()))
                .extracting(Finding::then)
                .containsExactly("provision up");
    }

    @Test
    void aServiceThatIsDownStopsANewUpgradeButNotAnUnfinishedOne() {
        Site site = site();
        Map<String, Observations> seen = new HashMap<>();
        site.machines()
                .forEach((name, host) ->
                        seen.put(name, Recorded.answers().elseAbsent().to(Standing.probes(site, host))));
        Health health = new Health(site, seen, Observation.present(List.of()));

        assertThat(health.findings(false)).isNotEmpty().allMatch(Finding::blocks);
        assertThat(health.findings(true)).isNotEmpty().noneMatch(Finding::blocks);
    }

    private static Stream<String> steps(Work work) {
        return work.steps().stream().flatMap(step -> {
            if (step instanceof Step.Converge converge) {
                return converge.resources().stream().map(resource -> resource.name());
            }
            if (step instanceof Step.Run run) {
                return run.services().stream().map(service -> "run " + service.name());
            }
            if (step instanceof Step.Then then && then.description().matches("upgrade node.*|start etcd")) {
                return steps(then.next().apply(Recorded.answers().elseAbsent().to(then.probes())));
            }
            return step instanceof Step.Act act ? Stream.of(act.description()) : Stream.empty();
        });
    }
}
