package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import provision.host.Probe;
import provision.host.Script;

/** Questions for the API, asked by the kubectl on a control-plane host: the controller needs nothing but SSH. */
public final class Kubectl {
    private Kubectl() {}

    public static Probe<JsonNode> get(String path) {
        return Probe.of(Script.of("kubectl", "get", "--raw", path), Documents::parse)
                .viaApi();
    }

    public static Probe<String> run(String... arguments) {
        return Probe.text(Script.of("kubectl", arguments)).viaApi();
    }

    public static Probe<List<KubeNode>> nodes() {
        return Probe.of(
                        Script.of("kubectl", "get", "--raw", "/api/v1/nodes"),
                        text -> Documents.elements(Documents.parse(text).path("items"))
                                .map(KubeNode::new)
                                .toList())
                .viaApi();
    }

    public static Probe<KubeNode> node(String name) {
        return Probe.of(nodeScript(name), text -> new KubeNode(Documents.parse(text)))
                .viaApi()
                .partOf(new Probe.Wide(nodes(), Kubectl::eachNode));
    }

    private static Script nodeScript(String name) {
        return Script.of("kubectl", "get", "--raw", "/api/v1/nodes/" + name);
    }

    private static Map<Script, String> eachNode(String list) {
        return Documents.elements(Documents.parse(list).path("items"))
                .collect(Collectors.toMap(node -> nodeScript(new KubeNode(node).name()), JsonNode::toString));
    }

    /** The pods in kube-system that have this label. */
    public static Probe<List<KubePod>> pods(String label, String value) {
        return pods("labelSelector=" + label + "%3D" + value);
    }

    /** Likewise, without those that were evicted, which stay listed. */
    public static Probe<List<KubePod>> livePods(String label, String value) {
        return pods("fieldSelector=status.phase!%3DFailed&labelSelector=" + label + "%3D" + value);
    }

    private static Probe<List<KubePod>> pods(String query) {
        String path = "/api/v1/namespaces/kube-system/pods?" + query;
        return Probe.of(
                        Script.of("kubectl", "get", "--raw", path),
                        text -> Documents.elements(Documents.parse(text).path("items"))
                                .map(KubePod::new)
                                .filter(pod -> !pod.leaving())
                                .toList())
                .viaApi();
    }
}
