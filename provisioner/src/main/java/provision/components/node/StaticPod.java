package provision.components.node;

import java.util.List;
import java.util.Map;
import provision.kube.Documents;

/** The manifest of a pod that a node needs for itself, and that serves on the host's loopback. */
final class StaticPod {
    private StaticPod() {}

    static String manifest(String name, int graceSeconds, Map<String, Object> container) {
        return Documents.yaml(Documents.map(
                "apiVersion",
                "v1",
                "kind",
                "Pod",
                "metadata",
                Documents.map("name", name, "namespace", "kube-system", "labels", Map.of("k8s-app", name)),
                "spec",
                Documents.map(
                        "hostNetwork",
                        true,
                        "dnsPolicy",
                        "Default",
                        "enableServiceLinks",
                        false,
                        "priorityClassName",
                        "system-node-critical",
                        "terminationGracePeriodSeconds",
                        graceSeconds,
                        "containers",
                        List.of(container))));
    }
}
