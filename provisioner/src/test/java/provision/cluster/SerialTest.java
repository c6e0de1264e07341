package provision.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SerialTest {
    @ParameterizedTest
    @CsvSource({"20%, 4, 1", "20%, 10, 2", "30%, 10, 3", "50%, 5, 2", "100%, 7, 7", "0%, 7, 1", "3, 10, 3", "0, 7, 7"})
    void aBatchIsAsLargeAsInAnsible(String serial, int nodes, int batch) {
        assertThat(Serial.parse(serial).orElseThrow().of(nodes)).isEqualTo(batch);
    }

    @ParameterizedTest
    @CsvSource({"-1", "101%", "2O%", "0.2", "all"})
    void anythingElseIsRefused(String serial) {
        assertThat(Serial.parse(serial)).isEmpty();
    }
}
