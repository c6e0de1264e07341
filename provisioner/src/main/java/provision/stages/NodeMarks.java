package provision.stages;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.addons.Applied;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.cluster.Taint;
import provision.components.ApiObjects;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Resource;

/**
 * A node's labels and taints. Taints are one list shared with the controllers, so they are set one by one, and an
 * annotation remembers which are ours to take away.
 */
record NodeMarks(Node node) {
    private static final String CONTROL_PLANE = Taint.CONTROL_PLANE.key();
    private static final String OURS = "provision/taints";

    Resource resource() {
        return Resource.of(name(), Kubectl.node(node.nodeName()), live -> compare(live.orElseThrow()));
    }

    private String name() {
        return "the set of labels and taints of node " + node.nodeName();
    }

    private List<Change> compare(KubeNode live) {
        List<Change> changes = new ArrayList<>();
        Stream.of(live.annotation(OURS).split(","))
                .filter(taint -> live.taints().contains(taint) && !taints().contains(taint))
                .forEach(taint -> changes.add(taint("remove the taint " + taint, taint + "-")));
        taints().stream()
                .filter(taint -> !live.taints().contains(taint))
                .forEach(taint -> changes.add(taint("add the taint " + taint, "--overwrite", taint)));
        // In a list, the API leaves out each item's kind.
        ObjectNode object = live.json().deepCopy();
        changes.addAll(labels().against(List.of(object.put("apiVersion", "v1").put("kind", "Node"))));
        return changes;
    }

    private Change taint(String description, String... arguments) {
        List<String> command = Stream.concat(Stream.of("taint", "node", node.nodeName()), Stream.of(arguments))
                .toList();
        return Change.of(description, Script.of("kubectl-change", command)).viaApi();
    }

    private List<String> taints() {
        return node.allTaints().stream().map(Taint::toString).toList();
    }

    private Applied labels() {
        Map<String, String> labels = new TreeMap<>(node.labels());
        if (node.is(Role.CONTROL_PLANE)) {
            labels.putIfAbsent(CONTROL_PLANE, "");
        }
        Map<String, Object> metadata = Documents.map(
                "name", node.nodeName(), "labels", labels, "annotations", Map.of(OURS, String.join(",", taints())));
        return Applied.ours(name(), List.of(ApiObjects.object("v1", "Node", metadata)));
    }
}
