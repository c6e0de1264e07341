package provision.addons;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.kube.Documents;

class LiveFieldsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"limits":{"cpu":"500m","memory":"1Gi"}} | {"limits":{"cpu":0.5,"memory":"1024Mi"}} | true
            {"limits":{"cpu":"600m"}}                | {"limits":{"cpu":0.5}}                   | false
            {"data":{"version":"1.1"}}               | {"data":{"version":"1.10"}}              | false
            {"list":[{"a":1,"b":2},{"a":3}]}         | {"list":[{"a":3}],"off":false,"m":{}}    | true
            {"off":true}                             | {"off":false}                            | false
            {"list":[]}                              | {"list":["a"]}                           | false
            """)
    void seesThroughWhatTheApiRewrites(String live, String wanted, boolean same) {
        assertThat(LiveFields.of(Documents.parse(live), Documents.parse(wanted)).equals(Documents.parse(wanted)))
                .isEqualTo(same);
    }

    @Test
    void anEmptyLabelOfOursIsMissed() {
        JsonNode wanted = Documents.parse("{\"labels\": {\"role\": \"\"}}");
        assertThat(LiveFields.exactly(Documents.parse("{\"labels\": {}}"), wanted))
                .isNotEqualTo(wanted);
        assertThat(LiveFields.exactly(wanted, wanted)).isEqualTo(wanted);
    }
}
