package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;

/** A RoleBinding or a ClusterRoleBinding. */
public record RoleBinding(JsonNode object) {
    public static final String API = "/apis/rbac.authorization.k8s.io/v1/";

    /** Those of the cluster, and those of every namespace. */
    public static final List<Probe<List<RoleBinding>>> ALL = List.of(list("clusterrolebindings"), list("rolebindings"));

    public static Probe<List<RoleBinding>> list(String query) {
        return Kubectl.get(API + query)
                .map(list -> Documents.elements(list.path("items"))
                        .map(RoleBinding::new)
                        .toList());
    }

    /** Given the answers to {@link #ALL}. */
    public static List<RoleBinding> all(Observations seen) {
        return ALL.stream()
                .flatMap(probe -> seen.known(probe, "the role bindings").orElseThrow().stream())
                .toList();
    }

    public String name() {
        return object.at("/metadata/name").asText();
    }

    /** Empty for a ClusterRoleBinding. */
    public String namespace() {
        return object.at("/metadata/namespace").asText();
    }

    public String role() {
        return object.at("/roleRef/name").asText();
    }

    public String annotation(String key) {
        return object.at("/metadata/annotations").path(key).asText();
    }

    /** Whether Kubernetes itself made it. */
    public boolean isDefault() {
        return object.at("/metadata/labels").has("kubernetes.io/bootstrapping");
    }

    /** In their order, as users and groups are named in a request. */
    public List<String> subjects() {
        return Documents.elements(object.path("subjects"))
                .map(subject -> subject.path("kind").asText().equals("ServiceAccount")
                        ? account(
                                subject.path("namespace").asText(namespace()),
                                subject.path("name").asText())
                        : subject.path("name").asText())
                .toList();
    }

    public static String account(String namespace, String name) {
        return "system:serviceaccount:" + namespace + ":" + name;
    }

    public String title() {
        return namespace().isEmpty() ? "ClusterRoleBinding " + name() : "RoleBinding " + namespace() + "/" + name();
    }

    /** A call of kubectl on it. */
    public Script kubectl(String verb, String... options) {
        Stream<String> which = namespace().isEmpty()
                ? Stream.of("clusterrolebinding")
                : Stream.of("rolebinding", "--namespace=" + namespace());
        return Script.of(
                "kubectl",
                Stream.of(Stream.of(verb), which, Stream.of(options), Stream.of("--", name()))
                        .flatMap(words -> words)
                        .toList());
    }
}
