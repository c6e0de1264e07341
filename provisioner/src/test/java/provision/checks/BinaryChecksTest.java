package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.Binary;
import provision.artifacts.Elf;
import provision.artifacts.StatedSum;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.ssh.Output;
import provision.stages.Blueprints;
import provision.testing.FakeArtifacts;
import provision.testing.Recorded;
import provision.testing.Sites;

class BinaryChecksTest {
    private static final Elf RUNC = new Elf(
            "amd64",
            "/lib64/ld-linux-x86-64.so.2",
            List.of("libseccomp.so.2", "libc.so.6"),
            "2.34",
            List.of("seccomp_precompute", "malloc"));
    private static final Elf STATIC = new Elf("amd64", null, List.of(), null, List.of());

    @Test
    void fittingBinariesPassEveryCheck() {
        Site site = with("runc", RUNC, null)
                .with("kube_version: v1.34")
                .with("etcd_version: 3.5.16")
                .with("artifacts: {etcd: {sha256: " + TextFile.sha256("etcd") + "}}")
                .build();
        assertThat(Checks.binaries())
                .allSatisfy(check -> assertThat(Recorded.answers()
                                .present("libraries.sh", "glibc 2.34")
                                .judgedBy(check, site, "node1"))
                        .isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        glibc 2.4                                              | ERROR binary-glibc     | needs glibc 2.34
        glibc 2.36;missing libseccomp.so.2                     | ERROR binary-library   | needed by runc
        glibc 2.36;missing /lib64/ld-linux-x86-64.so.2         | ERROR binary-library   | needed by runc
        glibc 2.36;missing libseccomp.so.2:seccomp_precompute  | ERROR binary-library   | seccomp_precompute
        ;                                                      | UNKNOWN binary-glibc   | neither getconf nor ldd
        """)
    void theHostsLibrariesAreHeldToTheHeaders(String answer, String verdict, String evidence) {
        assertOnly(
                Recorded.answers()
                        .present("libraries.sh", answer.replace(';', '\n'))
                        .judgedBy(new BinaryFit(), with("runc", RUNC, null).build(), "node1"),
                verdict,
                evidence);
    }

    @Test
    void librariesThatCannotBeListedAreUnknownUnlessNoneIsNeeded() {
        assertOnly(judge(new BinaryFit(), with("runc", RUNC, null)), "UNKNOWN binary-library", "not recorded");
        assertThat(judge(new BinaryFit(), Sites.of(1, 1))).isEmpty();
    }

    @Test
    void aFileMustBeAProgramForTheHostsArchitecture() {
        assertOnly(judge(new BinaryFit(), with("runc", null, null)), "ERROR binary-format", "unknown format");
        assertOnly(
                judge(new BinaryFit(), with("runc", STATIC, null).facts("node1", "arch aarch64")),
                "ERROR binary-arch",
                "amd64: /artifacts/runc");
    }

    @Test
    void anImageMustBeForTheHostsArchitecture() {
        assertOnly(
                judge(
                        new BinaryFit(),
                        Sites.of(1, 1).with("preload_images: [app.tar]").facts("node1", "arch aarch64")),
                "ERROR image-arch",
                "for amd64");
    }

    @Test
    void aSumMustMatchAndBeReadable() {
        assertOnly(
                judge(
                        new BinaryChecksums(),
                        Sites.of(1, 1).with("artifacts: {etcd: {sha256: " + "A".repeat(64) + "}}")),
                "ERROR binary-checksum",
                "a".repeat(64) + " is in artifacts.etcd.sha256");
        Sites unreadable = Sites.of(1, 1).artifacts(new FakeArtifacts() {
            @Override
            public List<StatedSum> statedSums(Path file) {
                return file.endsWith("pause.tar")
                        ? List.of(new StatedSum(Path.of("pause.tar.sha256"), null))
                        : List.of();
            }
        });
        assertOnly(judge(new BinaryChecksums(), unreadable), "UNKNOWN binary-checksum", "pause.tar.sha256");
    }

    @Test
    void theVersionMustBeTheOneAskedFor() {
        assertOnly(
                judge(new BinaryVersions(), Sites.of(1, 1).with("kube_version: 1.3")),
                "ERROR binary-version",
                "1.34.3: kube-apiserver");
        assertOnly(
                judge(new BinaryVersions(), Sites.of(1, 1).with("containerd_version: 1.7.2")),
                "ERROR binary-version",
                "1.7.24: containerd");
        assertOnly(
                judge(new BinaryVersions(), with("etcd", STATIC, null).with("etcd_version: 3.5.16")),
                "UNKNOWN binary-version",
                "etcd");
        assertThat(judge(new BinaryVersions(), Sites.of(1, 1).with("kube_version: v1.34.3+vendor.1")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "kubelet, 1.31.0, ''",
        "kube-scheduler, 1.33.9, ''",
        "kubelet, 1.30.3, ERROR version-skew",
        "kube-scheduler, 1.32.3, ERROR version-skew",
        "kubectl, 1.29.0, WARNING version-skew",
        "kube-proxy, 1.35.0, ERROR version-skew",
        "kube.*, 1.30.0, ''",
        "kube.*, 1.29.9, ERROR version-unsupported",
        "kube.*, 1.37.0, ''",
        "kube.*, 1.38.0, WARNING version-unsupported;ERROR version-skew",
        "etcd, 3.3.25, ERROR version-unsupported",
        "containerd, 1.5.9, ERROR version-unsupported",
        "kubelet, , UNKNOWN version-skew"
    })
    void versionsFollowTheSkewPolicy(String names, String version, String verdicts) {
        assertThat(judge(new VersionSkew(), with(names, STATIC, version)).stream()
                        .map(BinaryChecksTest::verdict)
                        .collect(Collectors.joining(";")))
                .isEqualTo(verdicts);
    }

    @Test
    void aNodeThatJoinsAloneIsHeldToTheInstalledApiserver() {
        Site all = Sites.of(1, 2).facts("node1", "served kube-apiserver").build();
        Site site = new Site(
                all.cluster(),
                all.machines(),
                Set.of("node2"),
                all.addresses(),
                all.clusterId(),
                all.trust(),
                all.artifacts(),
                all.clock(),
                Blueprints.of(all.cluster()));
        assertThat(Recorded.answers()
                        .present("run.sh", "Kubernetes v1.34.1")
                        .judgedBy(new VersionSkew(), site, "node2"))
                .isEmpty();
        assertThat(Recorded.answers()
                        .present("run.sh", "Kubernetes v1.33.4")
                        .judgedBy(new VersionSkew(), site, "node2"))
                .extracting(Finding::message)
                .contains("kubelet is too new for the apiserver");
        assertOnly(
                Recorded.answers().judgedBy(new VersionSkew(), site, "node2"), "UNKNOWN version-skew", "not recorded");
    }

    @Test
    void installedBinariesMustStart() {
        Site site = with("etcd", STATIC, null).with("etcd_version: 3.5.16").build();
        assertThat(start(site, new Output(0, "etcd Version: 3.5.16", ""))).isEmpty();
        assertOnly(start(site, new Output(0, "etcd Version: 3.6.1", "")), "ERROR binary-version", "3.6.1: etcd");
        assertOnly(
                start(site, new Output(132, "", "Illegal instruction")),
                "ERROR binary-unusable",
                "Illegal instruction");
        assertOnly(start(site, new Output(126, "", "Permission denied")), "ERROR binary-unusable", "status 126");
        assertOnly(start(site, new Output(124, "", "")), "UNKNOWN binary-unusable", "status 124");
    }

    private static List<Finding> start(Site site, Output etcd) {
        return BinariesRun.onHost(site, site.machines().get("node1"), probes -> {
            Map<Script, Output> outputs =
                    new HashMap<>(Map.of(HostRecord.verified().script(), new Output(66, "", "")));
            probes.forEach(probe -> outputs.putIfAbsent(
                    probe.script(), probe.script().text().matches("(?s).*/etcd'? .*") ? etcd : new Output(0, "", "")));
            return new Observations(outputs);
        });
    }

    private static Sites with(String names, Elf elf, String version) {
        return Sites.of(1, 1).artifacts(new FakeArtifacts() {
            @Override
            public Optional<Binary> binary(String name, String arch) {
                return name.matches(names)
                        ? Optional.of(new FakeArtifacts.FakeBinary(
                                Path.of("/artifacts", name),
                                1,
                                "",
                                Optional.ofNullable(elf),
                                Optional.ofNullable(version)))
                        : super.binary(name, arch);
            }
        });
    }

    private static List<Finding> judge(Check check, Sites site) {
        return Recorded.answers().judgedBy(check, site.build(), "node1");
    }

    private static String verdict(Finding finding) {
        return finding.severity() + " " + finding.id();
    }

    private static void assertOnly(List<Finding> findings, String verdict, String evidence) {
        assertThat(findings).extracting(BinaryChecksTest::verdict).containsExactly(verdict);
        assertThat(findings.get(0).evidence()).contains(evidence);
    }
}
