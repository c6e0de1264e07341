package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.Binary;
import provision.diagnostic.Finding;
import provision.plan.Site;
import provision.stages.Blueprints;
import provision.testing.FakeArtifacts;
import provision.testing.Sites;

class VersionLifeTest {
    private static final Map<String, String> DEFAULTS =
            Map.of("kube", "1.36.3", "etcd", "3.6.14", "containerd", "2.3.4");

    private static List<Finding> judge(String day, String program, String version, Sites sites) {
        Map<String, String> versions = new HashMap<>(DEFAULTS);
        versions.put(program, version);
        Site site = sites.artifacts(new FakeArtifacts() {
                    @Override
                    public Optional<Binary> binary(String name, String arch) {
                        Optional<String> stated =
                                Optional.ofNullable(versions.get(name.startsWith("kube") ? "kube" : name));
                        return super.binary(name, arch)
                                .map(usual -> new FakeBinary(usual.path(), 1, usual.sha256(), usual.elf(), stated));
                    }
                })
                .build();
        Clock clock = Clock.fixed(Instant.parse(day + "T12:00:00Z"), ZoneOffset.UTC);
        return new VersionLife()
                .judgeTogether(
                        new Site(
                                site.cluster(),
                                site.machines(),
                                site.targets(),
                                site.addresses(),
                                site.clusterId(),
                                site.trust(),
                                site.artifacts(),
                                clock,
                                Blueprints.of(site.cluster())),
                        Map.of());
    }

    @ParameterizedTest
    @CsvSource({
        "2026-10-27, kube, 1.34.3, , , ",
        "2026-10-28, kube, 1.34.3, version-end-of-life, since 2026-10-27, kubernetes 1.35.7",
        "2026-12-29, kube, 1.38.0, , , ",
        "2027-06-29, kube, 1.36.3, version-end-of-life, since 2027-06-28, update provision",
        "2026-12-29, etcd, 3.5.16, version-unsafe, fixed in 3.5.26, etcd 3.5.33",
        "2026-12-29, etcd, 3.5.26, , , ",
        "2026-12-29, containerd, 1.7.24, version-unsafe, CVE-2026-53488, containerd 2.3.4",
        "2026-12-29, containerd, 1.7.33, version-end-of-life, since 2026-09-30, containerd 2.3.4",
        "2026-12-29, containerd, 2.3.1, version-unsafe, fixed in 2.3.2, containerd 2.3.4",
        "2026-12-29, containerd, 2.3.2, , , ",
        "2026-12-29, runc, 1.0.3, version-end-of-life, since, runc 1.4.3"
    })
    void aRunningClusterIsToldItsNextStep(
            String day, String program, String version, String id, String evidence, String fix) {
        List<Finding> findings = judge(day, program, version, Sites.of(1, 1).facts("node1", "served etcd"));
        assertThat(findings).hasSize(id == null ? 0 : 1).allSatisfy(finding -> {
            assertThat(finding.id()).isEqualTo(id);
            assertThat(finding.blocks()).isFalse();
            assertThat(finding.evidence()).contains(evidence);
            assertThat(finding.fix()).contains(fix);
        });
    }

    @Test
    void aNewClusterIsPointedStraightToTheDefault() {
        assertThat(judge("2026-12-29", "kube", "1.33.4", Sites.of(1, 1)))
                .extracting(Finding::fix, Finding::then)
                .containsExactly(
                        tuple("give kubernetes 1.36.3 in artifacts_dir, the default, before the first `up`", null));
    }
}
