package provision.checks;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.components.ApiObjects;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Change;

/** The pods and Services with which {@code verify} and a rollout try a cluster. Each pod serves its name over HTTP. */
public final class TestPods {
    public static final String IMAGE = "busybox";
    public static final String LABEL = "provision/verify";
    public static final int PORT = 8080;

    private TestPods() {}

    /** A pod on that node, whose one port has the given name. */
    public static Map<String, Object> pod(String name, String label, String node, String image, String port) {
        Map<String, Object> container = Documents.map(
                "name",
                "test",
                "image",
                image,
                "ports",
                List.of(Documents.map("name", port, "containerPort", PORT)),
                "imagePullPolicy",
                "Never",
                "terminationMessagePolicy",
                "FallbackToLogsOnError",
                "command",
                List.of(
                        "sh",
                        "-c",
                        "mkdir -p /www && hostname >/www/hostname && seq 5000 >/www/long && exec httpd -f -p " + PORT
                                + " -h /www"));
        return ApiObjects.object(
                "v1",
                "Pod",
                ApiObjects.inKubeSystem(name, Map.of(LABEL, label)),
                "spec",
                Documents.map(
                        "nodeName",
                        node,
                        "tolerations",
                        List.of(Map.of("operator", "Exists")),
                        "automountServiceAccountToken",
                        false,
                        "restartPolicy",
                        "Never",
                        // They end by themselves if the run is killed.
                        "activeDeadlineSeconds",
                        900,
                        "terminationGracePeriodSeconds",
                        0,
                        "containers",
                        List.of(container)));
    }

    public static Map<String, Object> service(String name, String label, String type, List<Map<String, Object>> ports) {
        return ApiObjects.object(
                "v1",
                "Service",
                ApiObjects.inKubeSystem(name, Map.of(LABEL, label)),
                "spec",
                Documents.map("type", type, "selector", Map.of(LABEL, label), "ports", ports));
    }

    public static Change removal(String selector) {
        return removal(selector, List.of());
    }

    /** Also of the kinds of these further objects. */
    public static Change removal(String selector, List<Map<String, Object>> further) {
        String kinds = Stream.concat(
                        Stream.of("pods", "services"),
                        further.stream()
                                .map(object -> (object.get("kind") + "."
                                                + String.valueOf(object.get("apiVersion"))
                                                        .replaceFirst("/?[^/]*$", ""))
                                        .replaceFirst("\\.$", ""))
                                .filter(kind -> !kind.matches("Pod|Service")))
                .distinct()
                .collect(Collectors.joining(","));
        return Change.of(
                        "remove the test pods",
                        Script.of(
                                "kubectl-change",
                                "delete",
                                kinds,
                                "--namespace=kube-system",
                                "--selector=" + selector,
                                "--wait=false"))
                .viaApi();
    }
}
