package provision.components.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.testing.Recorded.answers;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.node1;
import static provision.testing.Verdicts.only;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import provision.components.Identities;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class ApiHealthTest {

    private static final Site SITE = Sites.of(2, 2)
            .with("supplementary_addresses_in_ssl_keys: [api.example.test]")
            .build();

    private static List<Finding> serving(UnaryOperator<String> edit) {
        String names = edit.apply(String.join(", ", Identities.apiserverNames(SITE, node1(SITE))));
        return answers()
                .unknown("/readyz", "x509: certificate is valid for " + names + ", not that")
                .judgedBy(ApiHealth.servesItsNames(SITE, node1(SITE)));
    }

    private static Recorded endpoint(String address) {
        return answers().present("endpointslices", "{\"endpoints\": [{\"addresses\": [\"" + address + "\"]}]}");
    }

    @Test
    void readinessIsWhatReadyzSays() {
        Expectation ready = ApiHealth.ready(SITE, node1(SITE));

        assertThat(answers().present("/readyz", "ok").judgedBy(ready)).isEmpty();
        error(
                answers()
                        .unknown("/readyz", "[+]log ok\\n[-]etcd failed: reason withheld\\n")
                        .judgedBy(ready),
                "service-unhealthy",
                "[-]etcd failed");
        error(
                answers().unknown("/readyz", "TLS handshake timeout").judgedBy(ready),
                "service-unhealthy",
                "handshake timeout");
    }

    @Test
    void theLastReadyApiserverIsKept() {
        Expectation gate = ApiHealth.anotherServes(SITE, node1(SITE));

        assertThat(answers().present("/readyz", "ok").judgedBy(gate)).isEmpty();
        error(
                answers()
                        .present("100.11", "ok")
                        .unknown("100.12", "i/o timeout")
                        .judgedBy(gate),
                "apiserver-last",
                "node2: i/o timeout");
    }

    @Test
    void anApiserverThatIsDownOrAloneMayRestart() {
        Site alone = Sites.of(1, 1).build();

        assertThat(answers()
                        .unknown("/readyz", "nothing accepts connections")
                        .judgedBy(ApiHealth.anotherServes(SITE, node1(SITE))))
                .isEmpty();
        assertThat(answers().present("/readyz", "ok").judgedBy(ApiHealth.anotherServes(alone, node1(alone))))
                .isEmpty();
    }

    @Test
    void theCertificateMustCoverEveryName() {
        assertThat(serving(names -> names)).isEmpty();
        assertThat(serving(names -> names.replace("api.example.test", "*.Example.test")))
                .isEmpty();
        error(
                serving(names -> names.replace("api.example.test", "*.test")),
                "certificate-names",
                "missing: api.example.test\n");
    }

    @Test
    void namesThatCannotBeReadAreUnknown() {
        only(
                answers().unknown("/readyz", "EOF").judgedBy(ApiHealth.servesItsNames(SITE, node1(SITE))),
                Severity.UNKNOWN,
                "certificate-names",
                "EOF");
    }

    @Test
    void theServiceMustListThisApiserver() {
        Expectation listed = ApiHealth.listedInService(SITE, node1(SITE));

        assertThat(endpoint("198.51.100.11").judgedBy(listed)).isEmpty();
        error(
                endpoint("198.51.100.12").judgedBy(listed),
                "apiserver-endpoints",
                "wanted 198.51.100.11",
                "[198.51.100.12]");
        assertThat(error(
                                answers()
                                        .unknown("endpointslices", "i/o timeout")
                                        .judgedBy(listed),
                                "apiserver-endpoints",
                                "i/o timeout")
                        .message())
                .contains("could not be read");
    }

    @Test
    void withoutAReconcilerAnyEndpointWillDoAndNoneBlamesTheFlag() {
        Site site = Sites.of(1, 1)
                .with("kube_apiserver_extra_args: [--endpoint-reconciler-type=none]")
                .build();
        Expectation listed = ApiHealth.listedInService(site, node1(site));

        assertThat(endpoint("198.51.100.200").judgedBy(listed)).isEmpty();
        assertThat(error(
                                answers()
                                        .unknown("endpointslices", "Error from server (NotFound)")
                                        .judgedBy(listed),
                                "apiserver-endpoints",
                                "NotFound")
                        .fix())
                .contains("remove --endpoint-reconciler-type=none");
    }
}
