package provision.components.controlplane;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Observation;
import provision.kube.Documents;

class ControllerLeaseTest {
    private static final JsonNode BEFORE = lease("10:00:00", "10:30:00");

    private static JsonNode lease(String acquired, String renewed) {
        return Documents.parse("""
                {"spec": {"holderIdentity": "node2_5d1c", "acquireTime": "2026-01-05T%s.000000Z",
                 "renewTime": "2026-01-05T%s.000000Z"}}""".formatted(acquired, renewed));
    }

    @ParameterizedTest
    @CsvSource({"10:00:00, 10:30:02", "10:30:17, 10:30:21"})
    void aHolderThatKeepsRenewingPasses(String acquired, String renewed) {
        assertThat(ControllerLease.judge(BEFORE, Observation.present(lease(acquired, renewed))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"10:00:00, 10:30:00", "10:30:17, 10:30:19"})
    void aDeadHolderOrOneThatHasJustBegunDoesNot(String acquired, String renewed) {
        assertThat(ControllerLease.judge(BEFORE, Observation.present(lease(acquired, renewed))))
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).contains("node2_5d1c", renewed));
    }

    @Test
    void noAnswerIsNoPass() {
        assertThat(ControllerLease.judge(BEFORE, Observation.unknown("connection refused")))
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).isEqualTo("connection refused"));
    }
}
