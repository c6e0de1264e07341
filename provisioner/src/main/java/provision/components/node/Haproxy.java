package provision.components.node;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.kube.Documents;
import provision.plan.Footprint;
import provision.plan.Installable;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.TextFile;

/** The static pod through which a worker's daemons reach whichever apiserver is ready. */
public final class Haproxy implements Installable {
    public static final Haproxy POD = new Haproxy();
    public static final String NAME = "haproxy";

    /** Not the apiserver's own, so that a worker can become a control-plane host while it runs. */
    public static final int PORT = 6444;

    public static final int STATUS_PORT = 6445;

    /** The name of the back end on the status page. */
    public static final String APISERVERS = "apiservers";

    /** port-holders.sh knows our process by this. */
    private static final String CONFIG = "/dev/shm/provision-haproxy.cfg";

    private static final String TEMPLATE = """
            global
              log stdout format raw local0 notice
              maxconn 400
              nbthread 1
              # The official image is stopped with SIGUSR1, which would wait for watches to end.
              hard-stop-after 1s

            defaults
              log global
              timeout connect 3s
              timeout check 3s
              # An idle client pings every 30 s, and a watch is renewed within 10 min.
              timeout client 1h
              timeout server 1h
              timeout client-fin 30s
              timeout server-fin 30s

            frontend api
              mode tcp
              bind 127.0.0.1:%d
              default_backend %s

            backend %2$s
              mode tcp
              balance random
              retries 3
              option redispatch 1
              option httpchk GET /readyz
              # 401 is all that an apiserver says with --anonymous-auth=false.
              http-check expect status 200,401
              # Only the checks skip verification: the daemons' own TLS passes through untouched.
              default-server check check-ssl verify none inter 3s fastinter 1s downinter 1s fall 3 rise 2
              default-server on-marked-down shutdown-sessions init-addr libc,none
            %s
            """;

    private static final String STATUS = """
            frontend %s
              mode http
              bind 127.0.0.1:%d
              timeout client 10s
              monitor-uri /healthz
              stats uri /stats
            """;

    private Haproxy() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> images() {
        return List.of(NAME);
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        return Footprint.NONE
                .listening(Listener.tcp(NAME, Listener.LOOPBACK, PORT))
                .listening(Listener.tcp(NAME, Listener.LOOPBACK, STATUS_PORT));
    }

    @Override
    public boolean runsOn(Cluster cluster, Node node) {
        return node.runsPods()
                && !node.is(Role.CONTROL_PLANE)
                && cluster.loadBalancer() == null
                && cluster.with(Role.CONTROL_PLANE).size() > 1;
    }

    public static String manifestPath(Site site, Machine host) {
        return Kubelet.staticPods(site, host) + "/provision-haproxy.yaml";
    }

    /** A name on the status page that tells the wanted pod from the one that it replaces. */
    public static String edition(Site site, Machine host) {
        return "status-"
                + TextFile.sha256(balancing(site) + site.imageName(NAME, host)).substring(0, 12);
    }

    public static String configuration(Site site, Machine host) {
        return balancing(site) + STATUS.formatted(edition(site, host), STATUS_PORT);
    }

    /** By name, so that reordering the inventory restarts nothing. */
    private static String balancing(Site site) {
        return TEMPLATE.formatted(
                PORT,
                APISERVERS,
                site.cluster().with(Role.CONTROL_PLANE).stream()
                        .sorted(Comparator.comparing(Node::nodeName))
                        .map(node -> "  server " + node.nodeName() + " " + site.address(node) + ":"
                                + site.network().apiPort() + "\n")
                        .collect(Collectors.joining()));
    }

    /**
     * The configuration is inside the manifest. So one rename changes both, and the pod has no volume: a kubelet that
     * has not reached the API since it started unmounts none, and could then never replace this pod.
     */
    public static TextFile manifest(Site site, Machine host) {
        Map<String, Object> container = Documents.map(
                "name", NAME,
                "image", site.imageName(NAME, host),
                "imagePullPolicy", "IfNotPresent",
                "command",
                        List.of("sh", "-c", "printf %s \"$CONFIG\" >" + CONFIG + " && exec haproxy -db -f " + CONFIG),
                "env", List.of(Documents.map("name", "CONFIG", "value", configuration(site, host))),
                "resources", Map.of("requests", Documents.map("cpu", "25m", "memory", "32Mi")),
                "livenessProbe",
                        Documents.map(
                                "httpGet",
                                Documents.map("host", "127.0.0.1", "port", STATUS_PORT, "path", "/healthz"),
                                "timeoutSeconds",
                                5),
                "securityContext",
                        Documents.map(
                                "runAsUser",
                                99,
                                "runAsGroup",
                                99,
                                "allowPrivilegeEscalation",
                                false,
                                "readOnlyRootFilesystem",
                                true,
                                "capabilities",
                                Map.of("drop", List.of("ALL"))));
        return TextFile.of(manifestPath(site, host), StaticPod.manifest(NAME, 2, container));
    }
}
