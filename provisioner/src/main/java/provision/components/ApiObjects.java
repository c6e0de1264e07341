package provision.components;

import static provision.kube.Documents.map;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import provision.kube.Documents;

/** Small makers of Kubernetes objects. */
public final class ApiObjects {
    private static final String RBAC = "rbac.authorization.k8s.io";

    private ApiObjects() {}

    public static Map<String, Object> object(
            String apiVersion, String kind, Map<String, Object> metadata, Object... fields) {
        return Documents.merge(map("apiVersion", apiVersion, "kind", kind, "metadata", metadata), map(fields));
    }

    public static Map<String, Object> inKubeSystem(String name, Map<String, String> labels) {
        return map("name", name, "namespace", "kube-system", "labels", new TreeMap<>(labels));
    }

    public static Map<String, Object> role(String name, List<Map<String, Object>> rules) {
        return object(RBAC + "/v1", "ClusterRole", map("name", name), "rules", rules);
    }

    public static Map<String, Object> rule(String group, List<String> resources, String... verbs) {
        return map("apiGroups", List.of(group), "resources", resources, "verbs", List.of(verbs));
    }

    public static Map<String, Object> binding(String name, String role, Map<String, Object> subject) {
        return object(
                RBAC + "/v1",
                "ClusterRoleBinding",
                map("name", name),
                "roleRef",
                map("apiGroup", RBAC, "kind", "ClusterRole", "name", role),
                "subjects",
                List.of(subject));
    }

    public static Map<String, Object> subject(String kind, String name) {
        return map("apiGroup", RBAC, "kind", kind, "name", name);
    }
}
