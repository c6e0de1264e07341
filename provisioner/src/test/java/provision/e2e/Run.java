package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import provision.kube.Documents;

/** What one run printed with {@code --output json}. */
record Run(Completed process, List<FindingEvent> findings, List<StageEvent> stages, JsonNode summary) {
    record FindingEvent(
            String id, String severity, String host, String stage, String message, String evidence, String fix) {}

    /** The host is null for a stage that concerns the whole cluster. */
    record StageEvent(String stage, String host, String result, double seconds) {}

    /** Fails the test unless stdout holds JSON Lines alone, the summary last. */
    static Run parse(Completed process) {
        ObjectMapper json = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        List<FindingEvent> findings = new ArrayList<>();
        List<StageEvent> stages = new ArrayList<>();
        JsonNode event = json.missingNode();
        try {
            for (String line : process.stdout().lines().toList()) {
                event = json.readTree(line);
                String kind = event.path("event").asText();
                if (kind.equals("finding")) {
                    findings.add(json.treeToValue(event, FindingEvent.class));
                } else if (kind.equals("stage")) {
                    stages.add(json.treeToValue(event, StageEvent.class));
                }
            }
        } catch (JsonProcessingException e) {
            throw new AssertionError("stdout is not JSON Lines:\n" + process, e);
        }
        assertThat(event.path("event").asText())
                .as("the last event of%n%s", process)
                .isEqualTo("summary");
        return new Run(process, List.copyOf(findings), List.copyOf(stages), event);
    }

    Run succeeded() {
        return exited(0);
    }

    Run exited(int code) {
        assertThat(process.exit()).as("%s", process).isEqualTo(code);
        return this;
    }

    List<FindingEvent> findings(String id) {
        return findings.stream().filter(finding -> finding.id().equals(id)).toList();
    }

    /** Fails the test unless a finding with this id, on this host (null for the cluster), has seen all these words. */
    Run found(String id, String host, String... evidence) {
        assertThat(findings(id)).as("%s on %s in%n%s", id, host, process).anySatisfy(finding -> {
            assertThat(finding.host()).isEqualTo(host);
            assertThat(finding.evidence()).contains(evidence);
            assertThat(finding.fix()).isNotBlank();
        });
        return this;
    }

    /** One field of each event of a kind. */
    List<String> fields(String event, String field) {
        return process.stdout()
                .lines()
                .map(Documents::parse)
                .filter(line -> line.path("event").asText().equals(event))
                .map(line -> line.path(field).asText())
                .toList();
    }

    /** The errors and warnings, less that of cgroup v1: containers have the machine's cgroups, whichever those are. */
    List<FindingEvent> alarms() {
        return findings.stream()
                .filter(finding -> Set.of("error", "warning").contains(finding.severity()))
                .filter(finding -> !finding.message().contains("has deprecated cgroup v1"))
                .toList();
    }

    /** The stages that ended with one of the results, as "node1:etcd", or as "dns" where there is no host. */
    List<String> stagesThatWere(String... results) {
        return stages.stream()
                .filter(event -> List.of(results).contains(event.result()))
                .map(event -> event.host() == null ? event.stage() : event.host() + ":" + event.stage())
                .toList();
    }
}
