package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.host.Probe;
import provision.host.Script;

/**
 * A pod, as far as moving it off its node is concerned.
 *
 * @param controller the kind of the object that would make it anew; empty if there is none
 * @param scratch whether it has an emptyDir volume, whose content goes with it
 */
public record Tenant(
        String namespace,
        String name,
        String uid,
        String node,
        String phase,
        boolean ready,
        boolean leaving,
        String controller,
        boolean scratch,
        Duration grace,
        JsonNode labels,
        JsonNode nodeSelector,
        JsonNode tolerations) {
    /** Whole pods would be megabytes on a busy cluster. kubectl prints maps and lists as JSON, on one line. */
    private static final List<String> FIELDS = List.of(
            "metadata.namespace",
            "metadata.name",
            "metadata.uid",
            "spec.nodeName",
            "status.phase",
            "status.conditions[?(@.type==\"Ready\")].status",
            "metadata.deletionTimestamp",
            "metadata.ownerReferences",
            "spec.volumes[*].emptyDir",
            "spec.terminationGracePeriodSeconds",
            "metadata.labels",
            "spec.nodeSelector",
            "spec.tolerations");

    /** Those on any node. */
    public static Probe<List<Tenant>> all() {
        return list("spec.nodeName!=").within(Duration.ofMinutes(2));
    }

    public static Probe<List<Tenant>> on(String node) {
        return list("spec.nodeName=" + node);
    }

    private static Probe<List<Tenant>> list(String selector) {
        String row = FIELDS.stream().map(field -> "{." + field + "}").collect(Collectors.joining("{\"\\t\"}"));
        Script script = Script.of(
                "kubectl",
                "get",
                "pods",
                "--all-namespaces",
                "--field-selector=" + selector,
                "--output=jsonpath={range .items[*]}" + row + "{\"\\n\"}{end}");
        return Probe.of(
                        script,
                        text -> text.lines()
                                .filter(line -> !line.isBlank())
                                .map(Tenant::parse)
                                .toList())
                .viaApi();
    }

    private static Tenant parse(String line) {
        String[] field = line.split("\t", -1);
        return new Tenant(
                field[0],
                field[1],
                field[2],
                field[3],
                field[4],
                field[5].equals("True"),
                !field[6].isEmpty(),
                Documents.elements(Documents.parse(field[7]))
                        .filter(owner -> owner.path("controller").asBoolean())
                        .map(owner -> owner.path("kind").asText())
                        .findFirst()
                        .orElse(""),
                !field[8].isBlank(),
                Duration.ofSeconds(field[9].isEmpty() ? 0 : Long.parseLong(field[9])),
                Documents.parse(field[10]),
                Documents.parse(field[11]),
                Documents.parse(field[12]));
    }

    public String title() {
        return namespace + "/" + name;
    }

    /** A DaemonSet's pod and a static pod, which its Node owns, would be back at once. One that has ended holds nothing. */
    public boolean movable() {
        return !List.of("DaemonSet", "Node").contains(controller)
                && !List.of("Succeeded", "Failed").contains(phase);
    }

    /** Whether that node's labels and taints admit a pod like this. Affinity and free room are not looked at. */
    public boolean fits(KubeNode other) {
        JsonNode held = other.json().at("/metadata/labels");
        return nodeSelector.propertyStream().allMatch(label -> label.getValue().equals(held.path(label.getKey())))
                && repelling(other).allMatch(this::tolerates);
    }

    /** A cordon's taint is left out: the caller knows whose cordon it is. */
    private static Stream<JsonNode> repelling(KubeNode node) {
        return Documents.elements(node.json().at("/spec/taints"))
                .filter(taint -> !taint.path("effect").asText().equals("PreferNoSchedule"))
                .filter(taint -> !taint.path("key").asText().equals("node.kubernetes.io/unschedulable"));
    }

    public boolean tolerates(JsonNode taint) {
        return Documents.elements(tolerations)
                .filter(toleration -> Stream.of("key", "effect")
                        .allMatch(part -> toleration.path(part).asText().isEmpty()
                                || toleration.path(part).equals(taint.path(part))))
                .anyMatch(toleration -> toleration.path("operator").asText().equals("Exists")
                        || toleration
                                .path("value")
                                .asText()
                                .equals(taint.path("value").asText()));
    }
}
