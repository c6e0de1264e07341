package provision.renewal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import provision.components.controlplane.ApiServer;
import provision.diagnostic.Finding;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.plan.Step;
import provision.testing.Recorded;
import provision.testing.Sites;

class RenewalTest {
    private static Expiry.State state(String name, long days) {
        Instant now = Sites.CLOCK.instant();
        return new Expiry("node1", name, "", Optional.of(now.plus(Duration.ofDays(days))), now).state();
    }

    @Test
    void anAuthorityGetsLongerNotice() {
        assertThat(List.of(
                        state("apiserver", 31), state("apiserver", 29), state("apiserver", 0), state("etcd/ca", 179)))
                .containsExactly(Expiry.State.OK, Expiry.State.EXPIRING, Expiry.State.EXPIRED, Expiry.State.EXPIRING);
    }

    @Test
    void anInventoryThatWouldChangeTheNamesIsRefused() {
        Sites now = Sites.of(1, 1).facts("node1", "served etcd").after(Sites.of(1, 1));
        assertThat(Recorded.answers().judgedBy(new Renewable(), now.build(), "node1"))
                .isEmpty();

        assertThat(Recorded.answers()
                        .judgedBy(
                                new Renewable(),
                                now.with("kube_service_addresses: 10.97.0.0/16").build(),
                                "node1"))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.id()).isEqualTo("renewal-names");
                    assertThat(finding.evidence()).contains("10.96.0.0/16", "10.97.0.0/16");
                });
    }

    @Test
    void aDaemonThatServesAnotherCertificateFails() {
        Site site = Sites.of(1, 1).build();
        Step.Then read = (Step.Then) Served.check(site, site.targeted().get(0), ApiServer.DAEMON)
                .steps()
                .get(0);
        Recorded file = Recorded.answers().file("/etc/kubernetes/pki/apiserver.crt", "the new one");
        Expectation served =
                ((Step.Expect) read.next().apply(file.to(read.probes())).steps().get(0)).expectation();

        assertThat(Recorded.answers().present("the new one", "").judgedBy(served))
                .isEmpty();
        assertThat(Recorded.answers()
                        .unknown("the new one", "x509: certificate signed by unknown authority")
                        .judgedBy(served))
                .extracting(Finding::id)
                .containsExactly("certificate-not-served");
    }
}
