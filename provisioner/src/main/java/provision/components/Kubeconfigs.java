package provision.components;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import provision.cluster.Cluster;
import provision.cluster.Role;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The kubeconfigs of the daemons. */
public final class Kubeconfigs {
    private static final String CLUSTER = "kubernetes";

    /** The identities whose server can change, and which the node stage therefore writes. */
    private static final Set<String> NODE_DAEMONS = Set.of("kubelet", "kube-proxy", "flanneld");

    private Kubeconfigs() {}

    /** Where a host's daemons find the API: on the host itself if it is there. */
    public static Cluster.Endpoint endpoint(Site site, Machine host) {
        if (host.is(Role.CONTROL_PLANE)) {
            return new Cluster.Endpoint(host.ip(), Ports.APISERVER);
        }
        if (Haproxy.runsOn(site.cluster(), host.node())) {
            return new Cluster.Endpoint("127.0.0.1", Haproxy.PORT);
        }
        return Objects.requireNonNullElseGet(
                site.cluster().loadBalancer(),
                () -> new Cluster.Endpoint(
                        site.address(site.cluster().with(Role.CONTROL_PLANE).get(0)), Ports.APISERVER));
    }

    public static boolean ofNodeDaemon(String identity) {
        return NODE_DAEMONS.contains(identity);
    }

    /** Names its certificate and key by path, so that it holds no secret and outlives a renewal. */
    public static Resource daemon(Site site, Machine host, String identity) {
        Cluster.Endpoint endpoint = endpoint(site, host);
        Map<String, Object> cluster = Documents.map(
                "server",
                Ports.url(endpoint.address(), endpoint.port()),
                "certificate-authority",
                Layout.certificate(Layout.CA));
        Map<String, Object> user =
                Documents.map("client-certificate", Layout.certificate(identity), "client-key", Layout.key(identity));
        Map<String, Object> context = Documents.map("cluster", CLUSTER, "user", identity);
        return TextFile.restricted(
                Layout.kubeconfig(identity),
                Documents.yaml(Documents.map(
                        "apiVersion",
                        "v1",
                        "kind",
                        "Config",
                        "current-context",
                        CLUSTER,
                        "contexts",
                        List.of(Documents.map("name", CLUSTER, "context", context)),
                        "clusters",
                        List.of(Documents.map("name", CLUSTER, "cluster", cluster)),
                        "users",
                        List.of(Documents.map("name", identity, "user", user)))));
    }
}
