package provision.addons;

import static provision.components.ApiObjects.inKubeSystem;
import static provision.components.ApiObjects.object;
import static provision.components.ApiObjects.rule;
import static provision.kube.Documents.map;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import provision.cluster.Dns;
import provision.cluster.Node;
import provision.cluster.Taint;
import provision.components.ApiObjects;
import provision.components.node.Kubelet;
import provision.components.node.OwnImages;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.TextFile;

/** The objects of the cluster's DNS. The Service is called kube-dns, the name that other tools look for. */
public final class CoreDns {
    public static final String NAME = "coredns";
    public static final OwnPods PODS = new OwnPods(NAME);
    public static final String LABEL = "k8s-app";
    public static final String SERVICE = "kube-dns";
    private static final Map<String, String> LABELS = Map.of(LABEL, SERVICE);

    private CoreDns() {}

    public static List<Map<String, Object>> objects(Site site, Machine host) {
        Corefile corefile =
                new Corefile(site.network().dnsDomain(), site.network().dns());
        Map<String, Object> metadata = map("labels", LABELS);
        // CoreDNS would reload only after a minute or two, and would keep a fault to itself until its next start.
        if (corefile.customised()) {
            metadata.put("annotations", Map.of("provision/corefile", TextFile.sha256(corefile.text())));
        }
        int replicas = site.network().dns().replicas();
        return List.of(
                object("v1", "ServiceAccount", inKubeSystem(NAME, LABELS)),
                ApiObjects.role(
                        "system:coredns",
                        List.of(
                                rule("", List.of("endpoints", "services", "pods", "namespaces"), "list", "watch"),
                                rule("discovery.k8s.io", List.of("endpointslices"), "list", "watch"))),
                ApiObjects.binding(
                        "system:coredns",
                        "system:coredns",
                        map("kind", "ServiceAccount", "name", NAME, "namespace", "kube-system")),
                object("v1", "ConfigMap", inKubeSystem(NAME, LABELS), "data", map("Corefile", corefile.text())),
                object(
                        "v1",
                        "Service",
                        inKubeSystem(SERVICE, LABELS),
                        "spec",
                        map(
                                "selector", LABELS,
                                "clusterIP", site.network().dnsAddress(),
                                "ports",
                                        List.of(
                                                port("port", "dns", 53, "UDP"),
                                                port("port", "dns-tcp", 53, "TCP"),
                                                port("port", "metrics", 9153, "TCP")))),
                object(
                        "apps/v1",
                        "Deployment",
                        inKubeSystem(NAME, LABELS),
                        "spec",
                        map(
                                "replicas",
                                        replicas > 0
                                                ? replicas
                                                : Math.min(2, (int) site.cluster().nodes().stream()
                                                        .filter(Node::runsPods)
                                                        .count()),
                                "selector", map("matchLabels", LABELS),
                                "template", map("metadata", metadata, "spec", pod(site, host)))));
    }

    public static String corefile(Site site) {
        return new Corefile(site.network().dnsDomain(), site.network().dns()).text();
    }

    private static Map<String, Object> pod(Site site, Machine host) {
        Map<String, Object> apart = map(
                "weight",
                100,
                "podAffinityTerm",
                map("topologyKey", "kubernetes.io/hostname", "labelSelector", map("matchLabels", LABELS)));
        // The user's taints must not leave the cluster without DNS.
        List<Map<String, Object>> tolerations = Stream.concat(
                        Stream.concat(
                                Stream.of("node-role.kubernetes.io/control-plane"),
                                site.cluster().nodes().stream()
                                        .flatMap(node -> Kubelet.DAEMON.given(node, "cloud-provider").stream())
                                        .map(any -> Taint.UNINITIALISED)),
                        site.cluster().nodes().stream()
                                .filter(Node::runsPods)
                                .min(Comparator.comparingInt(
                                        node -> node.taints().size()))
                                .stream()
                                .flatMap(node -> node.taints().stream().map(Taint::key)))
                .distinct()
                .map(key -> map("key", key, "operator", "Exists"))
                .toList();
        return map(
                "serviceAccountName",
                NAME,
                "priorityClassName",
                "system-cluster-critical",
                "dnsPolicy",
                "Default",
                "tolerations",
                tolerations,
                "affinity",
                map("podAntiAffinity", map("preferredDuringSchedulingIgnoredDuringExecution", List.of(apart))),
                "securityContext",
                map(
                        "runAsUser",
                        65532,
                        "runAsNonRoot",
                        true,
                        "sysctls",
                        List.of(map("name", "net.ipv4.ip_unprivileged_port_start", "value", "53"))),
                "volumes",
                List.of(map("name", "config", "configMap", map("name", NAME))),
                "containers",
                List.of(container(
                        OwnImages.forPods(site.cluster(), site.imageName(NAME, host)),
                        site.network().dns())));
    }

    private static Map<String, Object> container(String image, Dns dns) {
        return map(
                "name", NAME,
                "image", image,
                "imagePullPolicy", "IfNotPresent",
                "args", List.of("-conf", "/etc/coredns/Corefile"),
                "ports",
                        List.of(
                                port("containerPort", "dns", 53, "UDP"),
                                port("containerPort", "dns-tcp", 53, "TCP"),
                                port("containerPort", "metrics", 9153, "TCP")),
                "volumeMounts", List.of(map("name", "config", "mountPath", "/etc/coredns", "readOnly", true)),
                "resources", dns.resources(),
                "terminationMessagePolicy", "FallbackToLogsOnError",
                "readinessProbe",
                        map("httpGet", map("path", "/ready", "port", 8181), "periodSeconds", 1, "timeoutSeconds", 2),
                "livenessProbe",
                        map(
                                "httpGet",
                                map("path", "/health", "port", 8080),
                                "initialDelaySeconds",
                                60,
                                "timeoutSeconds",
                                5),
                "securityContext",
                        map(
                                "allowPrivilegeEscalation", false,
                                "readOnlyRootFilesystem", true,
                                // The official binary carries this capability, and cannot be executed without it.
                                "capabilities", map("drop", List.of("ALL"), "add", List.of("NET_BIND_SERVICE"))));
    }

    private static Map<String, Object> port(String key, String name, int number, String protocol) {
        return map("name", name, key, number, "protocol", protocol);
    }
}
