package provision.checks.flags;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.Answer;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Severity;

/** The answers are those of Kubernetes 1.34.3 and 1.17.5, and of Go's flag package as etcd and flanneld use it. */
class FlagReviewTest {
    private static final Function<List<String>, Optional<Answer>> CANNOT_RUN = arguments -> Optional.empty();

    private final List<List<String>> asked = new ArrayList<>();

    /** Flags as a user wrote them, one per line from line 1. */
    static List<Flag> flags(String text) {
        String[] words = text.split(" ");
        return IntStream.range(0, words.length)
                .mapToObj(i -> {
                    String[] parts = words[i].substring(2).split("=", 2);
                    return new Flag(
                            parts[0], parts.length > 1 ? parts[1] : null, new Origin("hosts.yaml", i + 1, "args"));
                })
                .toList();
    }

    @Test
    void asksOnceWhenAllIsWell() {
        assertThat(FlagReview.review(
                        Component.APISERVER, "1.34.3", flags("--v=2 --profiling --allow-privileged"), binary()))
                .isEmpty();
        assertThat(asked).hasSize(1);
    }

    @Test
    void reportsEveryBadFlagWithItsLineHistoryAndNearestName() {
        List<Finding> findings = FlagReview.review(
                Component.APISERVER,
                "1.34.3",
                flags("--insecure-port=8080 --v=2 --event-tll=1h --feature-gates=Foo=true,APIServerIdentity=true"),
                binary(
                        "--insecure-port", "Error: unknown flag: --insecure-port",
                        "--event-tll", "Error: unknown flag: --event-tll",
                        "Foo=",
                                "E1225 07:13:11.908791   15802 run.go:72] \"command failed\" err=\"unrecognized feature gate: Foo\"",
                        "--help", "      --event-ttl duration   Amount of time to retain events."));
        assertThat(findings).extracting(finding -> finding.from().line()).containsExactly(1, 3, 4);
        assertThat(findings.get(0).message()).contains("--insecure-port", "removed in 1.24");
        assertThat(findings.get(1).fix()).startsWith("did you mean --event-ttl?");
        assertThat(findings.get(2).evidence()).endsWith("\nkube-apiserver: unrecognized feature gate: Foo");
    }

    @Test
    void hearsFlanneldAlthoughItExitsWithZero() {
        Answer usage =
                new Answer(0, "flag provided but not defined: -ifcae\nUsage: flanneld [OPTION]...\n  -iface value\n");
        List<Finding> findings = FlagReview.review(
                Component.FLANNELD,
                null,
                flags("--ifcae=eth1"),
                arguments -> Optional.of(arguments.equals(List.of("--version")) ? new Answer(0, "v0.28.9") : usage));
        assertThat(findings).singleElement().extracting(Finding::fix).asString().contains("--iface?");
    }

    @Test
    void tracesWordsThatNameNoFlag() {
        assertThat(FlagReview.review(
                        Component.KUBELET,
                        "1.17.5",
                        flags("--v=1 --odd=1 --max-pods=9"),
                        binary("--odd", "F1225 07:13:18.607964   16897 server.go:156] no good")))
                .singleElement()
                .extracting(Finding::evidence)
                .isEqualTo("--odd=1\nkubelet: no good");
    }

    @Test
    void aBinaryThatFailsWhateverItIsGivenBlamesNoFlag() {
        assertThat(FlagReview.review(Component.ETCD, null, flags("--metrics=basic"), binary("--version", "panic: x")))
                .extracting(Finding::severity)
                .containsExactly(Severity.UNKNOWN);
    }

    @Test
    void historyDecidesWhereTheBinaryCannotRun() {
        List<Flag> old = flags("--network-plugin=cni --feature-gates=TTLAfterFinished=true");
        assertThat(FlagReview.review(Component.KUBELET, "1.34.3", old, CANNOT_RUN))
                .extracting(Finding::severity)
                .containsExactly(Severity.ERROR, Severity.ERROR, Severity.UNKNOWN);
        List<Flag> changed = flags("--keep-terminated-pod-volumes --fail-cgroupv1");
        assertThat(FlagReview.review(Component.KUBELET, "1.30.14", changed, CANNOT_RUN))
                .filteredOn(Finding::blocks)
                .singleElement()
                .satisfies(
                        finding -> assertThat(finding.message()).endsWith("--fail-cgroupv1, which was added in 1.31"));
        assertThat(FlagReview.review(Component.KUBELET, "1.31.0", changed, CANNOT_RUN))
                .filteredOn(Finding::blocks)
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).endsWith("volumes, which was removed in 1.31"));
        assertThat(FlagReview.review(Component.KUBELET, "1.34.3", List.of(new Flag("v", "2", null)), CANNOT_RUN))
                .isEmpty();
    }

    @Test
    void masksSecretsEvenInTheBinarysWords() {
        List<Finding> findings = FlagReview.review(
                Component.ETCD,
                "3.5.16",
                flags("--auth-token=hunter2 --discovery=https://me:hunter3@discovery.invalid"),
                binary("hunter2", "invalid value \"hunter2\" for flag -auth-token: parse error"));
        assertThat(findings).hasSize(2).asString().doesNotContain("hunter");
    }

    @Test
    void noFlagCanUndoTheQuestion() {
        assertThat(FlagQuestions.arguments(
                        Component.KUBELET,
                        flags("--version=false --log_file=/var/log/k --logtostderr=false --root-dir")))
                .containsExactly(
                        "--version",
                        "--log_file=/dev/null",
                        "--logtostderr=true",
                        "--root-dir",
                        "--kubeconfig",
                        "--needs-a-value-root-dir");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        APISERVER | 1.34.3 | --endpoint-reconciler-type=none | WARNING | nothing maintains
        APISERVER | 1.34.3 | --endpoint-reconciler-type=leases | ERROR | did you mean lease?
        APISERVER | 1.34.3 | --authorization-mode=Node,rbac | ERROR | did you mean RBAC?
        APISERVER | 1.34.3 | --authorization-mode=AlwaysAllow | WARNING | authorisation off
        APISERVER | 1.34.3 | --authorization-mode=Node,RBAC,Webhook | ERROR | needs --authorization-webhook-config-file
        APISERVER | 1.34.3 | --oidc-client-id=a | ERROR | needs --oidc-issuer-url
        APISERVER | 1.34.3 | --audit-log-path=- | WARNING | without --audit-policy-file
        APISERVER | 1.34.3 | --goaway-chance=0.5 | ERROR | from 0 to 0.02
        APISERVER | 1.34.3 | --secure_port=443 | ERROR | loadbalancer_apiserver
        APISERVER | 1.34.3 | --authorization-config=/a --authorization-mode=Node,RBAC | ERROR | cannot be used with
        APISERVER | 1.30.0 | --service-account-issuer= | ERROR | is required
        KUBELET | 1.34.3 | --anonymous-auth | WARNING | authentication off
        KUBELET | 1.34.3 | --hostname-override=a | ERROR | rename the host
        KUBELET | 1.34.3 | --version | ERROR | exit at once
        KUBELET | 1.34.3 | ---v=2 | ERROR | cannot be the name
        KUBE_PROXY | 1.34.3 | --proxy-mode=userspace | ERROR | iptables, ipvs, nftables
        ETCD | 3.5.16 | --data-dir=/srv | ERROR | etcd_data_dir
        ETCD | 3.5.16 | --client-cert-auth=False | WARNING | authentication off
        ETCD | 3.5.16 | --heartbeat-interval=250 | ERROR | --election-timeout, which is 1000
        """)
    void rulesCatchWhatParsingDoesNot(
            Component component, String version, String given, Severity severity, String words) {
        List<Finding> findings = FlagReview.review(component, version, flags(given), binary());
        assertThat(findings).extracting(Finding::severity).containsExactly(severity);
        assertThat(findings.get(0).message() + " " + findings.get(0).fix()).contains(words);
    }

    /** Takes pairs: part of an argument, and the refusal that it brings. */
    private Function<List<String>, Optional<Answer>> binary(String... refusals) {
        return arguments -> {
            asked.add(arguments);
            for (int i = 0; i < refusals.length; i += 2) {
                if (String.join(" ", arguments).contains(refusals[i])) {
                    return Optional.of(new Answer(1, refusals[i + 1]));
                }
            }
            return Optional.of(new Answer(0, "Kubernetes v1.34.3"));
        };
    }
}
