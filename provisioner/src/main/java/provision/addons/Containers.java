package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;
import provision.artifacts.ImageIndex;
import provision.kube.Documents;

/** Finds the containers of an object, wherever its kind keeps them. */
final class Containers {
    private Containers() {}

    static Stream<ObjectNode> of(JsonNode object) {
        return Stream.of("initContainers", "containers")
                .flatMap(key -> object.findValues(key).stream())
                .filter(JsonNode::isArray)
                .flatMap(Documents::elements)
                .filter(container -> container.path("image").isTextual())
                .map(ObjectNode.class::cast);
    }

    static String image(JsonNode container) {
        return ImageIndex.normalise(container.path("image").asText());
    }
}
