package provision.components;

import static provision.kube.Documents.map;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import provision.cluster.Network;
import provision.kube.Documents;
import provision.plan.Site;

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

    /** What the operator, the apiserver and flanneld may do, beyond Kubernetes' own bindings. */
    public static List<Map<String, Object>> rights(Site site) {
        List<Map<String, Object>> objects = new ArrayList<>(List.of(
                binding(Identities.ADMINS, "cluster-admin", subject("Group", Identities.ADMINS)),
                binding(
                        "provision:kubelet-api",
                        "system:kubelet-api-admin",
                        subject("User", Identities.KUBELET_CLIENT))));
        if (site.network().plugin() == Network.Plugin.FLANNEL) {
            objects.add(role(
                    "provision:flannel",
                    List.of(
                            rule("", List.of("nodes"), "get", "list", "watch"),
                            rule("", List.of("nodes/status"), "patch"))));
            objects.add(binding("provision:flannel", "provision:flannel", subject("User", Identities.FLANNEL)));
        }
        return objects;
    }
}
