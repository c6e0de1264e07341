package provision.components;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import provision.cluster.Endpoint;
import provision.cluster.Role;
import provision.components.node.Haproxy;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The kubeconfigs of the daemons. */
public final class Kubeconfigs {
    private static final String CLUSTER = "kubernetes";

    private Kubeconfigs() {}

    /** Where a host's daemons find the API: on the host itself if it is there. */
    public static Endpoint endpoint(Site site, Machine host) {
        if (host.is(Role.CONTROL_PLANE)) {
            return new Endpoint(host.ip(), site.network().apiPort());
        }
        if (Haproxy.POD.runsOn(site.cluster(), host.node())) {
            return new Endpoint("127.0.0.1", Haproxy.PORT);
        }
        return Objects.requireNonNullElseGet(
                site.cluster().loadBalancer(),
                () -> new Endpoint(
                        site.address(site.cluster().with(Role.CONTROL_PLANE).get(0)),
                        site.network().apiPort()));
    }

    /** Names its certificate and key by path, so that it holds no secret and outlives a renewal. */
    public static Resource daemon(Site site, Machine host, String identity) {

        Map<String, Object> cluster = Documents.map(
                "server", endpoint(site, host).url(), "certificate-authority", Layout.certificate(Layout.CA));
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
