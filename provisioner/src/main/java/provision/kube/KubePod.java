package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Pod object. Only its summary looks beyond the first container. */
public record KubePod(JsonNode json) {
    private static final Set<String> STUCK = Set.of(
            "CrashLoopBackOff",
            "ErrImageNeverPull",
            "ImagePullBackOff",
            "CreateContainerConfigError",
            "CreateContainerError",
            "RunContainerError");

    public String name() {
        return json.at("/metadata/name").asText();
    }

    public String node() {
        return json.at("/spec/nodeName").asText();
    }

    public String address() {
        return json.at("/status/podIP").asText();
    }

    public boolean ready() {
        return json.at("/status/containerStatuses/0/ready").asBoolean()
                && !address().isEmpty();
    }

    /** Whether waiting is unlikely to help. */
    public boolean stuck() {
        return json.at("/status/phase").asText().equals("Failed")
                || STUCK.contains(json.at("/status/containerStatuses/0/state/waiting/reason")
                        .asText());
    }

    boolean leaving() {
        return !json.at("/metadata/deletionTimestamp").isMissingNode();
    }

    /** One line on where it is and what holds it up. */
    public String summary() {
        Stream<String> unscheduled = Documents.elements(json.at("/status/conditions"))
                .filter(condition -> condition.path("type").asText().equals("PodScheduled"))
                .flatMap(condition -> Stream.of(
                        condition.path("reason").asText(),
                        condition.path("message").asText()));
        Stream<String> containers = Stream.of("/status/initContainerStatuses", "/status/containerStatuses")
                .flatMap(pointer -> Documents.elements(json.at(pointer)))
                .filter(container -> !container.path("ready").asBoolean())
                .limit(1)
                .flatMap(container -> Stream.of(
                        container.at("/state/waiting/reason").asText(),
                        container.at("/state/waiting/message").asText(),
                        ending(container.at(
                                container.path("state").has("terminated")
                                        ? "/state/terminated"
                                        : "/lastState/terminated"))));
        Stream<String> state = Stream.concat(
                        Stream.of("/status/phase", "/status/message")
                                .map(pointer -> json.at(pointer).asText()),
                        containers)
                .map(String::strip);
        return name() + (node().isEmpty() ? "" : " on " + node()) + ": "
                + Stream.concat(state, unscheduled)
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(", "));
    }

    private static String ending(JsonNode terminated) {
        return terminated.isMissingNode()
                ? ""
                : terminated.path("reason").asText() + " with exit code "
                        + terminated.path("exitCode").asInt() + " "
                        + terminated.path("message").asText();
    }
}
