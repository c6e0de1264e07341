package provision.components;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import provision.artifacts.Binary;
import provision.components.controlplane.ApiServer;
import provision.components.etcd.Etcd;
import provision.components.node.Kubelet;
import provision.host.ServiceSpec;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.testing.FakeArtifacts;
import provision.testing.Sites;

class DaemonsTest {
    private static List<String> apiserver(String flags) {
        Site site = Sites.of(1, 1).with("kube_apiserver_extra_args: " + flags).build();
        return ApiServer.DAEMON.spec(site, site.machines().get("node1")).command();
    }

    @Test
    void aUsersFlagReplacesOurs() {
        assertThat(apiserver("{profiling: true}")).contains("--profiling=true").doesNotContain("--profiling=false");
    }

    @Test
    void admissionPluginsAddToNodeRestrictionUnlessItIsTurnedOff() {
        assertThat(apiserver("{enable-admission-plugins: AlwaysPullImages}"))
                .contains("--enable-admission-plugins=NodeRestriction,AlwaysPullImages");
        assertThat(apiserver(
                        "{enable-admission-plugins: AlwaysPullImages, disable-admission-plugins: NodeRestriction}"))
                .contains("--enable-admission-plugins=AlwaysPullImages");
    }

    @Test
    void podsNeverGetALoopbackResolver() {
        Site site = Sites.of(1, 3)
                .facts("node2", "resolver 127.0.0.53\nupstream 198.51.100.2")
                .facts("node3", "resolver 127.0.0.1\nresolver 198.51.100.2")
                .build();

        assertThat(site.targeted())
                .extracting(host -> Kubelet.configuration(site, host).get("resolvConf"))
                .containsExactly("/etc/resolv.conf", "/run/systemd/resolve/resolv.conf", "/etc/kubernetes/resolv.conf");
        assertThat(((TextFile) Kubelet.configurationFiles(site, site.machines().get("node3"))
                                .get(0))
                        .content()
                        .reveal())
                .isEqualTo("nameserver 198.51.100.2\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"systemd", "upstart"})
    void secretsAreInTheirOwnFileAndInNoDefinition(String init) {
        Site site = Sites.of(1, 1)
                .facts("node1", "init " + init)
                .with("http_proxy: http://me:hunter1@proxy.test:3128")
                .with("ansible_become_password: hunter2")
                .with("kube_scheduler_extra_args: ['--harmless={{ ansible_become_password }}']")
                .with(
                        "kubelet_extra_args: {db-passwd: hunter3, url: 'https://me:hunter4@db.test', labels: 'a=b,psk=hunter5', v: 2}")
                .with("etcd_extra_args: {auth-token: hunter6}")
                .build();
        Machine host = site.machines().get("node1");
        List<ServiceSpec> specs = Daemons.on(site, host).stream()
                .map(daemon -> daemon.spec(site, host))
                .toList();

        assertThat(specs.stream().map(host.init()::render).collect(Collectors.joining()))
                .contains("--v=2", "--db-passwd=${")
                .doesNotContain("hunter");
        assertThat(specs.stream().map(spec -> spec.secrets().render().reveal()).collect(Collectors.joining()))
                .contains("hunter1", "hunter2", "hunter3", "hunter4", "hunter5", "ETCD_AUTH_TOKEN=\"hunter6\"");
        assertThat(Etcd.DAEMON.spec(site, host).command()).noneMatch(word -> word.contains("hunter"));
    }

    @Test
    void anAuditLogOfTheUsersOwnGetsNoLimitsOfOurs() {
        assertThat(apiserver("{audit-log-maxage: 7}"))
                .contains("--audit-log-maxage=7", "--audit-log-maxbackup=10")
                .doesNotContain("--audit-log-maxage=30");
        assertThat(apiserver("{audit-log-path: /logs/audit}"))
                .filteredOn(word -> word.contains("audit"))
                .containsExactly("--audit-log-path=/logs/audit");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3.5.16 | {}                                            | --experimental-initial-corrupt-check=true
            3.5.16 | {experimental-initial-corrupt-check: false}   | --experimental-initial-corrupt-check=false
            3.6.14 | {}                                            | --feature-gates=InitialCorruptCheck=true
            3.6.14 | {experimental-initial-corrupt-check: false}   | --experimental-initial-corrupt-check=false
            3.6.14 | {feature-gates: InitialCorruptCheck=false}    | --feature-gates=InitialCorruptCheck=false
            3.6.14 | {feature-gates: CompactHashCheck=true}        | --feature-gates=InitialCorruptCheck=true,CompactHashCheck=true
            """)
    void etcdChecksForCorruptionUnlessTheUserSaysOtherwise(String version, String flags, String expected) {
        Site site = Sites.of(1, 1)
                .with("etcd_extra_args: " + flags)
                .artifacts(new FakeArtifacts() {
                    @Override
                    public Optional<Binary> binary(String name, String arch) {
                        return Optional.of(
                                new FakeBinary(Path.of(name), 1, "", Optional.empty(), Optional.of(version)));
                    }
                })
                .build();

        assertThat(Etcd.DAEMON.spec(site, site.machines().get("node1")).command())
                .filteredOn(word -> word.contains("orrupt"))
                .containsExactly(expected);
    }

    @Test
    void theApiserversAreReplacedAtDifferentTimesWithinAYear() {
        Site site = Sites.of(3, 3).build();

        assertThat(site.targeted())
                .extracting(host -> ApiServer.DAEMON
                        .spec(site, host)
                        .lifespan()
                        .orElseThrow()
                        .toHours())
                .doesNotHaveDuplicates()
                .allMatch(hours -> hours < 360 * 24);
    }
}
