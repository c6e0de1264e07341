package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.testing.Recorded;
import provision.testing.Sites;

class CertificateLifeTest {
    private static final Instant NOW = Sites.CLOCK.instant();

    @Test
    void aNewAuthorityGivesNothing() {
        assertThat(Recorded.answers()
                        .judgedBy(CertificateLife.authorities(Sites.of(1, 1).build())))
                .isEmpty();
    }

    @Test
    void oneNearItsEndIsAWarningAndOnePastItAnError() {
        assertThat(CertificateLife.judge("ca.crt", NOW.plus(Duration.ofDays(100)), NOW))
                .map(Finding::severity)
                .contains(Severity.WARNING);
        assertThat(CertificateLife.judge("ca.crt", NOW.minusSeconds(1), NOW))
                .map(Finding::severity)
                .contains(Severity.ERROR);
    }
}
