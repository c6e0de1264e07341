package provision.checks.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.checks.flags.FlagReviewTest.flags;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import provision.artifacts.Artifacts;
import provision.artifacts.Binary;
import provision.cluster.Component;
import provision.cluster.FileFlags;
import provision.cluster.Flag;
import provision.diagnostic.Finding;
import provision.testing.LabArtifacts;

/** Holds the questions and the rules to real binaries. */
@ParameterizedClass
@ValueSource(strings = {"1.36.3", "1.34.3"})
class FlagRulesIT {
    @TempDir
    static Path cache;

    private final Artifacts artifacts;

    FlagRulesIT(String kubeVersion) {
        artifacts = LabArtifacts.of(kubeVersion, cache);
    }

    @ParameterizedTest
    @EnumSource
    void historyAgreesWithTheBinary(Component component) {
        Binary binary = binary(component);
        String version = binary.version().orElseThrow();
        List<Flag> all = new ArrayList<>();
        for (FlagRule entry : FlagRules.history()) {
            for (String name :
                    entry.list("of").contains(component.binary()) ? entry.list("flags") : List.<String>of()) {
                String suffix = name.equals("feature-gates") ? "=true" : "";
                entry.list("items").forEach(item -> all.addAll(flags("--" + name + "=" + item + suffix)));
                if (entry.list("items").isEmpty()) {
                    all.addAll(flags("--" + name + "=0"));
                }
            }
        }
        FlagInterview interview = FlagInterview.hold(component, all, binary::run);
        assertThat(interview.complete()).isTrue();
        SoftAssertions softly = new SoftAssertions();
        for (Flag flag : all) {
            String item = "0".equals(flag.value()) ? "" : FlagText.key(flag.value());
            boolean unknown = interview.complaints().stream()
                    .anyMatch(complaint ->
                            flag.equals(complaint.flag()) && complaint.kind() == FlagComplaint.Kind.UNKNOWN);
            boolean recorded = FlagRules.change(component, version, flag, item).isPresent();
            softly.assertThat(recorded)
                    .as("%s %s lacks %s", component, version, flag.argument())
                    .isEqualTo(unknown);
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        APISERVER | --profiling --allow-privileged --event-ttl=2h --authorization-mode=Node,RBAC
        APISERVER | --enable-admission-plugins=NodeRestriction,AlwaysPullImages --feature-gates=AllAlpha=false
        APISERVER | --oidc-issuer-url=https://id.invalid --oidc-client-id=a --tls-min-version=VersionTLS12
        CONTROLLER_MANAGER | --leader-elect --bind-address=0.0.0.0 --node-monitor-grace-period=20s
        SCHEDULER | --leader-elect --profiling=false --v=4
        KUBELET | --fail-swap-on --max-pods=200 --read-only-port=0 --feature-gates=AllAlpha=false --node-labels=a=b
        KUBELET | --tls-cipher-suites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_RSA_WITH_AES_128_CBC_SHA
        KUBE_PROXY | --masquerade-all --proxy-mode=ipvs --feature-gates=AllAlpha=false
        ETCD | --enable-pprof --heartbeat-interval=250 --election-timeout=1250 --auto-compaction-retention=1h30m
        """)
    void goodFlagsRaiseNothing(Component component, String given) {
        assertThat(review(component, given)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        APISERVER | --event-tll=1h --max-requests-inflight=many --audit-policy-file | event-ttl
        CONTROLLER_MANAGER | --leader-elcet=true --concurrent-gc-syncs=many --root-ca-file | leader-elect
        SCHEDULER | --leader-elcet=true --profiling=maybe --kube-api-qps | leader-elect
        KUBELET | --max-pod=1 --fail-swap-on=maybe --root-dir | max-pods
        KUBE_PROXY | --proxy-mod=ipvs --bind-address=nowhere --ipvs-scheduler | proxy-mode
        ETCD | --snapshot-cuont=1 --enable-pprof=maybe --wal-dir | snapshot-count
        """)
    void aTypoABadValueAndAMissingValueAreAllReported(Component component, String given, String meant) {
        List<Finding> findings = review(component, given);
        assertThat(findings).hasSize(3).allMatch(Finding::blocks);
        assertThat(findings.get(0).fix()).startsWith("did you mean --" + meant + "?");
        assertThat(findings.get(1).message()).contains("rejects the value");
        assertThat(findings.get(2).message()).contains("needs a value");
    }

    @ParameterizedTest
    @EnumSource(
            names = {"ETCD", "FLANNELD"},
            mode = EnumSource.Mode.EXCLUDE)
    void everyBadFeatureGateIsReported(Component component) {
        List<Finding> findings = review(
                component, "--feature-gates=AllAlhpa=true,AllBeta=true,Nonsense=true,APIResponseCompression=maybe");
        assertThat(findings).hasSize(3).allMatch(Finding::blocks);
        assertThat(findings)
                .extracting(Finding::message)
                .asString()
                .contains("AllAlhpa in", "Nonsense in", "APIResponseCompression in");
        assertThat(findings).extracting(Finding::fix).asString().contains("did you mean AllAlpha?");
    }

    @Test
    void pluginsAndLabelsAreJudgedToo() {
        assertThat(review(Component.APISERVER, "--enable-admission-plugins=NodeRestriction,AlwaysPullImage"))
                .extracting(Finding::fix)
                .containsExactly("did you mean AlwaysPullImages? Otherwise remove it");
        assertThat(review(Component.KUBELET, "--v=1 --node-labels=node-role.kubernetes.io/worker="))
                .singleElement()
                .extracting(Finding::evidence)
                .asString()
                .contains("unknown 'kubernetes.io'");
    }

    private List<Finding> review(Component component, String given) {
        Binary binary = binary(component);
        return FlagReview.review(component, binary.version().orElseThrow(), flags(given), binary::run);
    }

    private Binary binary(Component component) {
        return artifacts.binary(component.binary(), "amd64").orElseThrow();
    }

    /** Whatever the help calls a file or a configuration is an input, apart from those named here. */
    @ParameterizedTest
    @EnumSource
    void theFlagsThatNameFilesAreKnown(Component component) {
        List<String> flags = new FlagHelp(
                        binary(component).run(List.of("--help")).orElseThrow().text())
                .flags();

        assertThat(flags)
                .filteredOn(flag -> flag.matches(".*(file|config)") && !FileFlags.isInput(flag))
                .isSubsetOf("lock-file", "subnet-file", "boot-id-file", "machine-id-file", "runtime-config");
        assertThat(flags).anyMatch(FileFlags::isInput);
    }
}
