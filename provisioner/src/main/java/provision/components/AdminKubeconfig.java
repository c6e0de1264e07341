package provision.components;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import provision.diagnostic.Secret;
import provision.kube.Documents;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Identity;
import provision.plan.Site;

/**
 * The operator's kubeconfig. Our contexts are those of the user "admin" that are named as their cluster; whatever else
 * the operator has added with kubectl is kept.
 */
public final class AdminKubeconfig {
    private static final String USER = "admin";
    private static final String EXTENSION = "provision";

    private final JsonNode file;

    private AdminKubeconfig(JsonNode file) {
        this.file = file;
    }

    /** A file that is missing or damaged reads as an empty one. */
    public static AdminKubeconfig read(Optional<Secret> text) {
        try {
            Object data = new Yaml(new SafeConstructor(new LoaderOptions()))
                    .load(text.map(Secret::reveal).orElse(""));
            return new AdminKubeconfig(Documents.tree(data instanceof Map<?, ?> ? data : Map.of()));
        } catch (YAMLException | IllegalArgumentException damaged) {
            return new AdminKubeconfig(Documents.tree(Map.of()));
        }
    }

    /** The admin's certificate as PEM, if there is one. */
    public Optional<String> certificate() {
        return decode(entry("users", USER).at("/user/client-certificate-data"));
    }

    /** The same file without the admin's credential, so that an update issues a new one. */
    public AdminKubeconfig withoutCredential() {
        AdminKubeconfig copy = new AdminKubeconfig(file.deepCopy());
        if (copy.entry("users", USER) instanceof ObjectNode admin) {
            admin.remove("user");
        }
        return copy;
    }

    public String currentContext() {
        return file.path("current-context").asText();
    }

    public String currentServer() {
        return entry("clusters", clusterOf(currentContext()))
                .at("/cluster/server")
                .asText();
    }

    /** The command that the context {@link Entrance#TUNNEL} needs, if there is that context. */
    public Optional<String> tunnel() {
        return Optional.of(remembered("tunnel")).filter(command -> !command.isEmpty());
    }

    /** With a context for each entrance. There is at least one, and the preferred comes first. */
    public Secret updated(Site site, List<Entrance> entrances) {
        Authority authority = site.trust().cluster();
        Identity identity =
                Identities.client("kubernetes-admin", Identities.ADMINS).ofPerson();
        Credential credential = credential()
                .filter(old -> authority.objection(old, identity, site.clock()).isEmpty())
                .orElseGet(() -> authority.issue(identity, site.clock()));
        List<String> names = entrances.stream().map(Entrance::name).toList();
        Set<String> replaced = Stream.concat(
                        names.stream(),
                        entries("contexts").filter(AdminKubeconfig::ours).map(AdminKubeconfig::name))
                .collect(Collectors.toSet());

        List<Object> clusters = new ArrayList<>();
        List<Object> contexts = new ArrayList<>();
        for (Entrance entrance : entrances) {
            clusters.add(Documents.map("name", entrance.name(), "cluster", cluster(entrance, authority)));
            contexts.add(Documents.map("name", entrance.name(), "context", context(entrance.name())));
        }
        entries("clusters").filter(each -> !replaced.contains(name(each))).forEach(each -> clusters.add(plain(each)));
        List<JsonNode> added = entries("contexts")
                .filter(each -> !replaced.contains(name(each)))
                .filter(each -> names.contains(clusterOf(name(each))) || !replaced.contains(clusterOf(name(each))))
                .toList();
        added.forEach(each -> contexts.add(plain(each)));
        List<Object> users = new ArrayList<>(List.of(Documents.map(
                "name",
                USER,
                "user",
                Documents.map(
                        "client-certificate-data", encode(credential.certificate()),
                        "client-key-data", encode(credential.key().reveal())))));
        entries("users").filter(each -> !name(each).equals(USER)).forEach(each -> users.add(plain(each)));

        boolean exists = names.contains(currentContext())
                || added.stream().anyMatch(each -> name(each).equals(currentContext()));
        boolean works = exists
                && entrances.stream()
                        .noneMatch(each -> each.name().equals(clusterOf(currentContext())) && !each.works());
        boolean operators = !currentContext().equals(remembered("chosen"));
        Optional<Entrance> best = entrances.stream().filter(Entrance::works).findFirst();
        // Among control-plane hosts none is better, so our own choice moves only to a load balancer or off a tunnel.
        boolean outdone = currentContext().equals(Entrance.TUNNEL)
                || best.filter(each -> each.name().equals(Entrance.LOAD_BALANCER))
                        .isPresent();
        boolean stays = best.isEmpty() ? exists : works && (operators || !outdone);
        String current =
                stays ? currentContext() : best.orElse(entrances.get(0)).name();

        Map<String, Object> remembered = Documents.map("chosen", stays ? remembered("chosen") : current);
        entrances.stream()
                .filter(each -> !each.command().isEmpty())
                .forEach(each -> remembered.put("tunnel", each.command()));
        return new Secret(Documents.yaml(Documents.map(
                "apiVersion", "v1",
                "kind", "Config",
                "current-context", current,
                "contexts", contexts,
                "clusters", clusters,
                "users", users,
                "extensions", List.of(Documents.map("name", EXTENSION, "extension", remembered)))));
    }

    private static Map<String, Object> cluster(Entrance entrance, Authority authority) {
        Map<String, Object> cluster = Documents.map("server", Ports.url(entrance.address(), entrance.port()));
        if (!entrance.certified()) {
            cluster.put("tls-server-name", "kubernetes");
        }
        cluster.put("certificate-authority-data", encode(authority.credential().certificate()));
        return cluster;
    }

    /** A new context starts in the namespace that the operator was working in. */
    private Map<String, Object> context(String name) {
        Map<String, Object> context = Documents.map("cluster", name, "user", USER);
        JsonNode held = entry("contexts", name);
        String namespace = (held.isMissingNode() ? entry("contexts", currentContext()) : held)
                .at("/context/namespace")
                .asText();
        if (!namespace.isEmpty()) {
            context.put("namespace", namespace);
        }
        return context;
    }

    private Optional<Credential> credential() {
        JsonNode user = entry("users", USER).path("user");
        return decode(user.path("client-certificate-data"))
                .flatMap(certificate ->
                        decode(user.path("client-key-data")).map(key -> new Credential(certificate, new Secret(key))));
    }

    private String clusterOf(String context) {
        return entry("contexts", context).at("/context/cluster").asText();
    }

    private String remembered(String key) {
        return entry("extensions", EXTENSION).path("extension").path(key).asText();
    }

    private Stream<JsonNode> entries(String list) {
        return Documents.elements(file.path(list)).filter(JsonNode::isObject);
    }

    private JsonNode entry(String list, String name) {
        return entries(list).filter(each -> name(each).equals(name)).findFirst().orElse(MissingNode.getInstance());
    }

    private static boolean ours(JsonNode context) {
        return context.at("/context/user").asText().equals(USER)
                && context.at("/context/cluster").asText().equals(name(context));
    }

    private static String name(JsonNode entry) {
        return entry.path("name").asText();
    }

    /** JSON is YAML too. */
    private static Object plain(JsonNode entry) {
        return new Yaml(new SafeConstructor(new LoaderOptions())).load(entry.toString());
    }

    private static Optional<String> decode(JsonNode field) {
        try {
            return Optional.of(new String(Base64.getDecoder().decode(field.asText()), StandardCharsets.UTF_8))
                    .filter(text -> !text.isEmpty());
        } catch (IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    private static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
