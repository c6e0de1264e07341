package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Releases;
import provision.cluster.Cluster;
import provision.cluster.Endpoint;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.diagnostic.Origin;
import provision.host.Script;
import provision.inventory.OwnTemplate;
import provision.inventory.YamlFile;
import provision.io.JarText;
import provision.kube.Documents;
import provision.plan.Footprint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Site;

/** A folder below {@code resources/provision/add-ons}, whose README says what it may hold. */
public record AddOn(String name, JsonNode descriptor) implements Unrendered {
    /** The one that enforces NetworkPolicy where the pod network does not. */
    public static final String ENFORCER = "network-policy";

    public static Optional<AddOn> find(String name) {
        return Optional.of(path(name, "add-on.yaml"))
                .filter(JarText::exists)
                .map(file -> new AddOn(
                        name,
                        Documents.tree(Documents.fromYaml(JarText.read(file)).orElseThrow())));
    }

    /** Those that the inventory may ask for. Whether the enforcer runs is known only once the hosts have been seen. */
    public static List<AddOn> of(Cluster cluster) {
        Network.Plugin plugin = cluster.network().plugin();
        return Stream.concat(
                        Stream.of(plugin.lacksPolicy() ? ENFORCER : plugin.word()),
                        cluster.addOns().switchedOn().stream())
                .flatMap(name -> find(name).stream())
                .toList();
    }

    private static String path(String name, String file) {
        return "add-ons/" + name + "/" + file;
    }

    /** The jar's name for one of its files, if it has that. */
    public Optional<String> file(String file) {
        return Optional.of(path(name, file)).filter(JarText::exists);
    }

    public Script script(String file, List<String> arguments) {
        return Script.packaged(path(name, file), arguments);
    }

    List<String> texts(String key) {
        return Documents.elements(descriptor.path(key)).map(JsonNode::asText).toList();
    }

    public boolean isNetwork() {
        return descriptor.has("network");
    }

    @Override
    public boolean runsOn(Cluster cluster, Node node) {
        return node.runsPods() && (!name.equals(ENFORCER) || cluster.hasEnforcer());
    }

    @Override
    public @Nullable Origin origin(Cluster cluster) {
        return cluster.origin(descriptor.path("variable").asText());
    }

    @Override
    public List<String> images() {
        return texts("images");
    }

    @Override
    public List<String> documents() {
        return Releases.builtIn().all().stream()
                .filter(release -> texts("releases").contains(release.name()))
                .flatMap(release -> release.holds().keySet().stream())
                .toList();
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        return Footprint.NONE
                .listening(Documents.elements(descriptor.path("ports"))
                        .map(this::listener)
                        .toList())
                .with(Footprint.Kind.MODULE, texts("modules"))
                .with(Footprint.Kind.NETFILTER, texts("netfilter"));
    }

    private Listener listener(JsonNode port) {
        String purpose = port.path("for").asText();
        Optional<Listener.Access> access = port.has("if_blocked")
                ? Optional.of(new Listener.Access(
                        purpose,
                        Listener.Reach.SUBNET,
                        Listener.Client.nodes(port.path("if_blocked").asText()).inRing()))
                : Optional.of(new Listener.Access(purpose, Listener.Reach.ANYONE))
                        .filter(any -> port.path("public").asBoolean());
        return new Listener(
                name,
                port.has("udp") ? "udp" : "tcp",
                new Endpoint(
                        port.path("address").asText(Listener.ANY),
                        port.path(port.has("udp") ? "udp" : "tcp").asInt()),
                access);
    }

    @Override
    public ObjectSet render(Renderer renderer) throws InterruptedException {
        Map<String, Object> variables = renderer.variables(this);
        Origin origin = Objects.requireNonNullElse(origin(renderer.cluster()), new Origin("the add-on " + name, 0, ""));
        List<Manifest> upstream = new ArrayList<>();
        for (String document : documents()) {
            Path file = renderer.file(document);
            if (document.endsWith(".tgz")) {
                Map<?, ?> ours = Documents.fromYaml(OwnTemplate.render(path(name, "values.yaml"), variables))
                        .orElseThrow();
                String variable = descriptor.path("values").asText();
                Map<?, ?> users = (Map<?, ?>) variables.getOrDefault(variable, Map.of());
                HelmChart chart = new HelmChart(
                        renderer,
                        name,
                        file,
                        Objects.requireNonNullElse(renderer.cluster().origin(variable), origin));
                chart.review("", users);
                upstream.addAll(chart.render(descriptor.path("namespace").asText(), Documents.merge(ours, users)));
            } else {
                upstream.addAll(Manifests.parse(YamlFile.readAll(file)));
            }
        }
        String patches = file("objects.yaml")
                .map(file -> OwnTemplate.render(file, variables))
                .orElse("");
        return new ObjectSet(name, ObjectSet.Owner.ADD_ON, Patches.apply(upstream, patches, origin), List.of(), this);
    }
}
