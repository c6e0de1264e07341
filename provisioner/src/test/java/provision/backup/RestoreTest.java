package provision.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.Binary;
import provision.diagnostic.Finding;
import provision.plan.Site;
import provision.stages.Blueprints;
import provision.testing.FakeArtifacts;
import provision.testing.Recorded;
import provision.testing.Sites;

class RestoreTest {
    @ParameterizedTest
    @CsvSource({
        "1.34.1, 1.34.3, ''",
        "1.34.1, , ''",
        "1.34.1, 1.35.0, WARNING backup-version",
        "1.33.4, 1.34.3, WARNING backup-version",
        "1.33.4, 1.33.4, ERROR backup-version",
        "1.33.4, , ERROR backup-version",
        "1.32.0, 1.34.3, ERROR backup-version",
        "1.35.0, 1.34.3, ERROR backup-version"
    })
    void anInventoryAt134FitsOnlySomeBackups(String saved, String installed, String expected) {
        Recorded host = installed == null
                ? Recorded.answers()
                : Recorded.answers().present("kube-apiserver", "Kubernetes v" + installed);

        assertThat(verdict(host.judgedBy(
                        new BackupFit(() -> Samples.contents(saved, "3.5.16")),
                        Sites.of(1, 1).build(),
                        "node1")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"3.5.16, , etcdctl", "3.6.5, 3.6.5, etcdutl", "3.6.5, 3.5.16, ", "3.6.5, , "})
    void etcd36NeedsItsOwnEtcdutl(String etcd, String etcdutl, String tool) {
        Site site = Sites.of(1, 1)
                .artifacts(new FakeArtifacts() {
                    @Override
                    public Optional<Binary> binary(String name, String arch) {
                        return !name.startsWith("etcd")
                                ? super.binary(name, arch)
                                : Optional.ofNullable(name.equals("etcdutl") ? etcdutl : etcd)
                                        .map(version -> new FakeBinary(
                                                Path.of(name), 1, "", Optional.empty(), Optional.of(version)));
                    }
                })
                .build();

        assertThat(SnapshotTool.of(site, site.machines().get("node1"))).isEqualTo(Optional.ofNullable(tool));
        assertThat(verdict(Recorded.answers()
                        .judgedBy(new BackupFit(() -> Samples.contents("1.34.3", etcd)), site, "node1")))
                .isEqualTo(tool == null ? "ERROR restore-tool" : "");
    }

    @Test
    void theNetworkMustBeTheBackups() {
        BackupFit fit = new BackupFit(() -> Samples.contents("1.34.3", "3.5.16"));

        assertThat(fit.judgeTogether(Sites.of(1, 1).build(), Map.of())).isEmpty();
        assertThat(fit.judgeTogether(
                        Sites.of(1, 1).with("kube_pods_subnet: 10.32.0.0/16").build(), Map.of()))
                .singleElement()
                .extracting(Finding::fix)
                .isEqualTo("set it to 10.244.0.0/16");
    }

    @ParameterizedTest
    @CsvSource({"2240, ''", "2239, ERROR restore-space"})
    void aMemberNeedsRoomForTwoCopies(long freeMib, String expected) {
        assertThat(verdict(Recorded.answers()
                        .present("restore-room.sh", (freeMib << 10) + "\n")
                        .judgedBy(
                                new RoomToUnpack(() -> 1L << 30), Sites.of(1, 1).build(), "node1")))
                .isEqualTo(expected);
    }

    @Test
    void lostKeysDoNotMatterButAnotherClustersHostsDo() {
        Site own = Sites.of(1, 1).after(Sites.of(1, 1)).build();
        List<Finding> surveyed = List.of(Finding.error("cluster-keys", "they are on no host"));

        assertThat(RestoreHosts.review(own, surveyed)).isEmpty();
        assertThat(verdict(RestoreHosts.review(copy(own, own.targets(), "another"), surveyed)))
                .isEqualTo("ERROR backup-foreign");
    }

    @Test
    void anotherInstallersHostStaysRefused() {
        List<Finding> surveyed =
                List.of(Finding.error("cluster-foreign", "kubeadm's keys").on("node1"));

        assertThat(RestoreHosts.review(Sites.of(1, 1).build(), surveyed)).isEqualTo(surveyed);
    }

    @Test
    void aLimitMayLeaveOutWorkersButNoMember() {
        Site site = Sites.of(3, 4).build();

        assertThat(verdict(RestoreHosts.review(copy(site, Set.of("node1", "node2"), site.clusterId()), List.of())))
                .isEqualTo("ERROR restore-hosts, WARNING restore-hosts");
    }

    @Test
    void membersThatLeftTheInventoryAreNamed() {
        assertThat(RestoreHosts.review(Sites.of(1, 1).after(Sites.of(3, 3)).build(), List.of()))
                .singleElement()
                .satisfies(finding -> assertThat(finding.blocks()).isFalse())
                .extracting(Finding::evidence)
                .asString()
                .contains("node2", "node3")
                .doesNotContain("node1");
    }

    @Test
    void aSecondRestoreOfOneBackupPassesTheRevisionsOfTheFirst(@TempDir Path folder) throws IOException {
        BackupFile backup = BackupFile.verify(Samples.write(folder.resolve("b"), Samples.snapshot()));
        Instant first = Sites.CLOCK.instant();
        long writesInAMinute = 60 * 50_000;

        assertThat(new Replacement(backup, first.plusSeconds(60)).bump())
                .isGreaterThan(new Replacement(backup, first).bump() + writesInAMinute)
                .as("exact in clients that hold it as a double")
                .isLessThan(1L << 53);
    }

    private static Site copy(Site site, Set<String> targets, String clusterId) {
        return new Site(
                site.cluster(),
                site.machines(),
                targets,
                site.addresses(),
                clusterId,
                site.trust(),
                site.artifacts(),
                site.clock(),
                Blueprints.of(site.cluster()));
    }

    private static String verdict(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.severity() + " " + finding.id())
                .collect(Collectors.joining(", "));
    }
}
