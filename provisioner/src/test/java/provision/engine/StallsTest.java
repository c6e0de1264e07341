package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Kubectl;
import provision.ssh.Output;

class StallsTest {
    private static final String TIMEOUT = "Unable to connect to the server: context deadline exceeded";
    private static final Probe<String> PODS = Kubectl.run("get", "pods");
    private static final Probe<String> NODES = Kubectl.run("get", "nodes");

    private final Map<Script, List<Output>> failures = new HashMap<>();
    private final List<Script> asked = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(
            strings = {
                TIMEOUT,
                "Unable to connect to the server: net/http: request canceled (Client.Timeout exceeded while awaiting headers)",
                "Error from server: rpc error: code = Unavailable desc = keepalive ping failed to receive ACK within timeout"
            })
    void whatAFrozenMemberCausesIsRepeated(String complaint) {
        fail(PODS, 2, complaint);
        assertThat(stalls(3).observe(List.of(PODS, NODES)).get(PODS).ignoringUnknown())
                .contains("answer");
        assertThat(timesAsked(NODES)).isEqualTo(1);

        fail(PODS, 2, complaint);
        assertThat(stalls(3).change(() -> answer(PODS.script())).ok()).isTrue();
    }

    @Test
    void aProbeThatRanOutOfTimeOverSeveralObjectsIsRepeated() {
        failures.put(PODS.script(), new ArrayList<>(List.of(new Output(124, "", ""))));

        assertThat(stalls(3).observe(List.of(PODS)).get(PODS).ignoringUnknown()).contains("answer");
    }

    @Test
    void theWitnessMayMeetTheFrozenMemberToo() {
        fail(PODS, 1, TIMEOUT);
        fail(Stalls.WITNESS, 2, TIMEOUT);

        assertThat(stalls(3).observe(List.of(PODS)).get(PODS).ignoringUnknown()).contains("answer");
    }

    @Test
    void withoutAQuorumNothingIsRepeated() {
        fail(PODS, 100, TIMEOUT);
        fail(Stalls.WITNESS, 100, TIMEOUT);

        assertThat(stalls(3).observe(List.of(PODS)).get(PODS).reason()).isEqualTo(TIMEOUT);
        assertThat(stalls(3).change(() -> answer(PODS.script())).complaint()).isEqualTo(TIMEOUT);
        assertThat(timesAsked(PODS)).isEqualTo(2);
    }

    @Test
    void withOneMemberNothingMoreIsAsked() {
        fail(PODS, 1, TIMEOUT);

        assertThat(stalls(1).observe(List.of(PODS)).get(PODS).reason()).isEqualTo(TIMEOUT);
        assertThat(asked).containsExactly(PODS.script());
    }

    @Test
    void aRequestThatAlwaysTimesOutIsGivenUp() {
        fail(PODS, 100, TIMEOUT);

        assertThat(stalls(3).observe(List.of(PODS)).get(PODS).reason()).isEqualTo(TIMEOUT);
        assertThat(stalls(3).change(() -> answer(PODS.script())).complaint()).isEqualTo(TIMEOUT);
        assertThat(timesAsked(PODS)).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Error from server (Forbidden): pods is forbidden",
                "Internal error occurred: failed calling webhook \"a.example\": context deadline exceeded"
            })
    void aRefusalIsFinal(String complaint) {
        fail(PODS, 1, complaint);

        assertThat(stalls(3).change(() -> answer(PODS.script())).complaint()).isEqualTo(complaint);
        assertThat(asked).containsExactly(PODS.script());
    }

    private void fail(Probe<?> probe, int times, String complaint) {
        failures.put(probe.script(), new ArrayList<>(Collections.nCopies(times, new Output(1, "", complaint))));
    }

    private int timesAsked(Probe<?> probe) {
        return Collections.frequency(asked, probe.script());
    }

    private Output answer(Script script) {
        asked.add(script);
        List<Output> left = failures.getOrDefault(script, List.of());
        return left.isEmpty() ? new Output(0, "answer", "") : left.remove(0);
    }

    private Stalls stalls(int members) {
        return new Stalls(
                probes -> {
                    Map<Script, Output> outputs = new HashMap<>();
                    probes.forEach(probe -> outputs.put(probe.script(), answer(probe.script())));
                    return new Observations(outputs);
                },
                members);
    }
}
