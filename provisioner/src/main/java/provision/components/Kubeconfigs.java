package provision.components;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Secret;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Identity;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The kubeconfigs of the daemons and of the operator. */
public final class Kubeconfigs {
    private static final String CLUSTER = "kubernetes";

    private Kubeconfigs() {}

    /** Where a host's daemons find the API: on the host itself if it is there. */
    public static Cluster.Endpoint endpoint(Site site, Machine host) {
        if (host.is(Role.CONTROL_PLANE)) {
            return new Cluster.Endpoint(host.ip(), Ports.APISERVER);
        }
        return Objects.requireNonNullElseGet(
                site.cluster().loadBalancer(),
                () -> new Cluster.Endpoint(site.address(site.apiHost(host)), Ports.APISERVER));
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
        return TextFile.restricted(Layout.kubeconfig(identity), render(Map.of(CLUSTER, cluster), identity, user));
    }

    /** A context for the load balancer, if there is one, and for each control-plane host. The first is current. */
    public static Secret admin(Site site, Optional<Secret> held) {
        Authority authority = site.trust().cluster();
        Identity identity = Identities.client("kubernetes-admin", Identities.ADMINS);
        Credential credential = held.flatMap(Kubeconfigs::credential)
                .filter(old -> authority.objection(old, identity, site.clock()).isEmpty())
                .orElseGet(() -> authority.issue(identity, site.clock()));

        Map<String, String> servers = new LinkedHashMap<>();
        Optional.ofNullable(site.cluster().loadBalancer())
                .ifPresent(balancer -> servers.put("load-balancer", Ports.url(balancer.address(), balancer.port())));
        site.cluster().with(Role.CONTROL_PLANE).stream()
                .sorted(Comparator.comparing(node -> !site.machines().containsKey(node.name())))
                .forEach(node -> servers.put(node.nodeName(), Ports.url(fromController(site, node), Ports.APISERVER)));
        Map<String, Map<String, Object>> clusters = new LinkedHashMap<>();
        servers.forEach((name, url) -> clusters.put(
                name,
                Documents.map(
                        "server",
                        url,
                        "certificate-authority-data",
                        encode(authority.credential().certificate()))));
        return new Secret(render(
                clusters,
                "admin",
                Documents.map(
                        "client-certificate-data", encode(credential.certificate()),
                        "client-key-data", encode(credential.key().reveal()))));
    }

    /** The way that SSH took, unless that is a forwarded port, goes through a bastion, or may be an ssh_config alias. */
    private static String fromController(Site site, Node node) {
        return Identities.sshName(node)
                .filter(name -> node.ssh().jumps().isEmpty() && !name.startsWith("127.") && name.contains("."))
                .orElse(site.address(node));
    }

    private static String render(Map<String, Map<String, Object>> clusters, String userName, Map<String, Object> user) {
        return Documents.yaml(Documents.map(
                "apiVersion", "v1",
                "kind", "Config",
                "current-context", clusters.keySet().iterator().next(),
                "contexts",
                        clusters.keySet().stream()
                                .map(name -> Documents.map(
                                        "name", name, "context", Documents.map("cluster", name, "user", userName)))
                                .toList(),
                "clusters",
                        clusters.entrySet().stream()
                                .map(entry -> Documents.map("name", entry.getKey(), "cluster", entry.getValue()))
                                .toList(),
                "users", List.of(Documents.map("name", userName, "user", user))));
    }

    private static Optional<Credential> credential(Secret kubeconfig) {
        return field(kubeconfig, "client-certificate-data")
                .flatMap(certificate ->
                        field(kubeconfig, "client-key-data").map(key -> new Credential(certificate, new Secret(key))));
    }

    private static Optional<String> field(Secret kubeconfig, String name) {
        Matcher value = Pattern.compile(name + ": (\\S+)").matcher(kubeconfig.reveal());
        try {
            return value.find()
                    ? Optional.of(new String(Base64.getDecoder().decode(value.group(1)), StandardCharsets.UTF_8))
                    : Optional.empty();
        } catch (IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    private static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
