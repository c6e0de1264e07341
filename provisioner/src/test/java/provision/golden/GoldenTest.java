package provision.golden;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.backup.HostBackups;
import provision.backup.Restore;
import provision.backup.Samples;
import provision.checks.Checks;
import provision.components.controlplane.ControllerLease;
import provision.components.node.Kubelet;
import provision.kube.Documents;
import provision.membership.RemoveNode;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Stage;
import provision.playbook.Playbook;
import provision.renewal.Renewal;
import provision.reset.Reset;
import provision.stages.FetchCredentials;
import provision.stages.Stages;
import provision.testing.FakeArtifacts;
import provision.testing.Recorded;
import provision.testing.Sites;
import provision.upgrade.Upgrade;

/**
 * What each command wants of made-up hosts, held to the files in resources/golden. One changed byte in a unit or a
 * configuration restarts users' clusters, so read the difference before recording anew with -Dupdate.golden=true.
 */
class GoldenTest {
    private static final String SERVED = """
            served etcd
            served kube-apiserver
            served kube-controller-manager
            served kube-scheduler
            served containerd
            served kubelet
            served kube-proxy
            served flanneld
            served pod-routes
            """;
    private static final String FIREWALLS = """
            ufw Default: deny (incoming), allow (outgoing), reject (routed)
            firewalld public
            now |public
            now |  interfaces: eth0
            policy |allow-host-ipv6
            """;

    @TempDir
    Path folder;

    private static Sites sites(String name) {
        Sites sites =
                switch (name) {
                    case "flannel" ->
                        Sites.of(2, 3).dedicated().with("manage_firewall: true").facts("node3", "networkmanager yes");
                    case "routes" ->
                        Sites.of(1, 2)
                                .with("kube_network_plugin: routes")
                                .with("manage_firewall: true")
                                .facts("node2", "init upstart\ncontainer yes\ncgroup 1\nresolver 127.0.0.53");
                    case "none" ->
                        Sites.of(1, 1).with("kube_network_plugin: none").with("manage_firewall: true");
                    default ->
                        Sites.of(1, 2)
                                .with("flannel_backend_type: host-gw")
                                .with("loadbalancer_apiserver: {address: api.example.test, port: 8443}")
                                .with("http_proxy: http://proxy.example.test:3128")
                                .with("etcd_extra_args: {wal-dir: /wal, listen-metrics-urls: 'http://localhost:2381'}")
                                .with(
                                        "kube_apiserver_extra_args: {tls-cert-file: /own.crt, audit-policy-file: /own.yaml}")
                                .with("kube_scheduler_extra_args: {secure-port: 0}")
                                .with("kube_controller_manager_extra_args: {bind-address: 0.0.0.0, secure-port: 10300}")
                                .with("kubelet_extra_args: {root-dir: /data/kubelet}")
                                .with(
                                        "kubelet_config: {healthzPort: 10301, readOnlyPort: 10255, podLogsDir: /data/logs}")
                                .with(
                                        "kube_proxy_extra_args: {proxy-mode: ipvs, healthz-bind-address: '0.0.0.0:10302'}");
                };
        return sites.artifacts(new FakeArtifacts() {
            @Override
            public Optional<String> release(String name, String arch) {
                return Optional.of("1.0.0");
            }
        });
    }

    /** A cluster that runs, and has none of the binaries that it is to get. */
    private static Site running(String name) {
        Sites sites = sites(name);
        sites.cluster().nodes().forEach(node -> sites.facts(node.name(), SERVED));
        return sites.after(sites(name)).build();
    }

    private static Recorded answers(Site site) {
        List<Map<String, Object>> nodes = site.targeted().stream()
                .map(host -> Documents.map(
                        "metadata", Map.of("name", host.name()),
                        "spec", Map.of("podCIDR", "10.244." + host.name().substring(4) + ".0/24"),
                        "status", Map.of("addresses", List.of(Map.of("type", "InternalIP", "address", host.ip())))))
                .toList();
        return Recorded.answers()
                .present("/api/v1/nodes/", Documents.json(nodes.get(0)))
                .present("/api/v1/nodes", Documents.json(Map.of("items", nodes)))
                .present("firewall.sh", FIREWALLS)
                .present("claim.sh", "all")
                .present("cni-state.sh", "")
                .present(
                        "paths-listen.sh",
                        "2379 listening\n2380 listening\n6443 listening\n10250 listening\n8472 listening")
                .elseAbsent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"flannel", "routes", "none", "tuned"})
    void up(String name) throws IOException {
        compare("up-" + name, up(sites(name).build()));
    }

    static String up(Site site) {
        Walk walk = new Walk(site, answers(site));
        walk.preflight(Checks.preflight(), "port-holders|paths-listen|paths-knock|modules");
        // The test pods have a new name each time.
        walk.stages(Stages.builtIn(), stage -> !stage.equals("verify"), true);
        return walk.text();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kubelet_config: {port: 10260}",
                "kubelet_config: {port: '10260'}",
                "kubelet_extra_args: {port: 10260}"
            })
    void aMovedKubeletPortHoldsEverywhere(String setting) {
        Site site = sites("flannel").with(setting).build();
        Machine worker = site.machines().get("node3");

        assertThat(up(site))
                .doesNotContain("10250", "port: '10260'")
                .containsPattern("node3 asks port-holders .*10260")
                .containsPattern("node3 asks paths-listen .*10260")
                .contains("ufw allow 10260/tcp", "--add-port=10260/tcp");
        assertThat(Kubelet.DAEMON.serving(site, worker).orElseThrow().port()).isEqualTo("10260");
    }

    @Test
    void upgrade() throws IOException {
        Site site = running("flannel");
        Walk walk = new Walk(site, answers(site));
        Upgrade upgrade = new Upgrade(new HostBackups(folder));
        List<Stage> stages = upgrade.stages(guardedPlaybook());
        walk.preflight(upgrade.preflight(List.of()), "").forEach(Runnable::run);
        walk.stages(stages, stage -> !stage.equals("verify"), false);

        compare("upgrade", walk.text());
    }

    @Test
    void restore() throws IOException {
        Site site = running("routes");
        Walk walk = new Walk(site, answers(site));
        Path file = Samples.write(folder.resolve("backup"), Samples.snapshot());
        Restore restore = new Restore(file, Optional.empty(), new HostBackups(folder), Sites.CLOCK.instant());
        restore.fetch(site, Map.of());
        walk.stages(restore.stages(guardedPlaybook()), stage -> !stage.equals("verify"), false);

        compare("restore", walk.text());
    }

    @Test
    void theOtherCommandsStages() throws IOException {
        Site site = running("flannel");
        Walk walk = new Walk(site, answers(site));
        Stream.of(new Renewal(), new Reset(), new RemoveNode("node2", site.cluster()), new FetchCredentials())
                .forEach(procedure -> walk.stages(procedure.stages(Stages.builtIn()), stage -> false, false));

        compare("others", walk.text());
    }

    @Test
    void anUnreadableLeaseDoesNotSkipTheLeaderCheck() {
        Recorded answers = Recorded.answers()
                .present("previous.sh", "file=/a")
                .unknown("leases/kube-controller-manager", "connection refused")
                .elseAbsent();
        Walk walk = new Walk(running("flannel"), answers);
        walk.stages(Stages.builtIn(), "control-plane"::equals, false);

        assertThat(walk.text()).contains("expect the controller managers' lease\nfails with probe-failed");
        assertThat(answers.judgedBy(ControllerLease.readable()))
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).isEqualTo("connection refused"));
    }

    private List<Stage> guardedPlaybook() throws IOException {
        String stages = Stages.builtIn().stream()
                .map(stage -> "- {name: %1$s, before: [{command: before-%1$s}], after: [{command: after-%1$s}]}\n"
                        .formatted(stage.name()))
                .collect(Collectors.joining("", "stages:\n", ""));
        return Playbook.read(
                Files.writeString(folder.resolve("playbook.yaml"), stages), Stages.builtIn(), Optional::empty);
    }

    private static void compare(String name, String text) throws IOException {
        Path file = Path.of("src/test/resources/golden", name + ".txt");
        if (Boolean.getBoolean("update.golden")) {
            Files.writeString(file, text);
        }
        assertThat(file).hasContent(text);
    }
}
