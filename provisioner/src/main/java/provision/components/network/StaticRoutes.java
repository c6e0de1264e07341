package provision.components.network;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.explain.ServiceDiagnosis;
import provision.host.Script;
import provision.host.ServiceSpec;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Layout;
import provision.plan.Change;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.PodNetwork;
import provision.plan.Resource;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.plan.Work;

/** A bridge on each node, and a service of ours that keeps a route to each other node's. */
public record StaticRoutes() implements PodNetwork, Installable {
    private static final String NAME = "pod-routes";
    private static final String ROUTES_FILE = Layout.CONFIG + "/pod-routes";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        return Cni.RULES;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("kube_network_plugin", "routes");
    }

    @Override
    public List<Installable> parts() {
        return List.of(this);
    }

    @Override
    public boolean routesByHand() {
        return true;
    }

    @Override
    public Optional<OneSubnet> oneSubnet() {
        return Optional.of(new OneSubnet("the routes plugin", "kube_network_plugin", Machine::ip));
    }

    @Override
    public List<Resource> preparations(Machine host) {
        return Cni.preparations(host);
    }

    @Override
    public Work onNode(Site site, Machine host) {
        return Work.NONE.then(
                "route the other nodes' pods",
                Kubectl.nodes(),
                seen -> routes(
                        site, host, seen.known(Kubectl.nodes(), "the nodes").orElseThrow()));
    }

    /** The list of routes is not among the service's inputs, so a new node restarts nothing on the others. */
    private static Work routes(Site site, Machine host, List<KubeNode> nodes) {
        String own = nodes.stream()
                .filter(node -> node.name().equals(host.node().nodeName())
                        && !node.podRange().isEmpty())
                .map(KubeNode::podRange)
                .findFirst()
                .orElseThrow(
                        () -> new Failure(Finding.error("node-not-ready", "the node is not registered with a pod range")
                                .fix("run the node stage, which waits for that")
                                .then("provision up")));
        List<KubeNode> others = NetworkHealth.others(host, nodes);
        Map<String, String> gateways = new LinkedHashMap<>();
        others.forEach(node -> gateways.put(node.podRange(), gateway(site, node)));
        String table = gateways.entrySet().stream()
                .map(route -> route.getKey() + " " + route.getValue() + "\n")
                .collect(Collectors.joining());
        String pods = site.network().pods().toString();
        String program = host.binary(NAME);
        ServiceSpec keeper = new ServiceSpec(
                NAME,
                "Routes between the pods of the Kubernetes cluster",
                List.of(program, "keep", pods, ROUTES_FILE),
                Map.of(),
                List.of(),
                false);
        Expectation routed = NetworkHealth.staticRoutes(others)
                .explainedBy(new ServiceDiagnosis(new Diagnosis.Suspect(host, NAME), List.of()));
        return Work.NONE
                .want(
                        new TextFile(program, "755", new Secret(Script.source(NAME)), true),
                        TextFile.of(ROUTES_FILE, table).atOnce(),
                        atOnce(site, others, Script.of("apply-routes", pods, ROUTES_FILE)))
                .run(new Service(keeper, List.of(), routed))
                .want(Cni.bridge(host, own));
    }

    /** A Node has a host's new address only a while after that host's own turn. */
    private static String gateway(Site site, KubeNode node) {
        return site.targeted().stream()
                .filter(host -> host.node().nodeName().equals(node.name()))
                .map(Machine::ip)
                .findFirst()
                .orElse(node.address());
    }

    /** The service would take some seconds to set them. */
    private static Resource atOnce(Site site, List<KubeNode> nodes, Script apply) {
        return Resource.of("the routes to other nodes' pods", NetworkHealth.routeTable(), table -> {
            List<String> missing = nodes.stream()
                    .filter(node -> table.orElse(List.of()).stream()
                            .noneMatch(route ->
                                    (route + " ").startsWith(node.podRange() + " via " + gateway(site, node) + " ")))
                    .map(node -> node.podRange() + " (" + node.name() + ")")
                    .toList();
            return missing.isEmpty()
                    ? List.of()
                    : List.of(Change.of("add routes to " + String.join(", ", missing), apply));
        });
    }
}
