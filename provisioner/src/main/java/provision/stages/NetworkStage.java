package provision.stages;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import provision.checks.NetworkHealth;
import provision.checks.NodeHealth;
import provision.checks.ServiceDiagnosis;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.components.PodNetwork;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSpec;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Layout;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.TextFile;
import provision.plan.Work;

/** Connects pods across nodes, and waits for the node to be Ready. */
final class NetworkStage implements Stage {
    private static final String ROUTES_FILE = Layout.CONFIG + "/pod-routes";

    @Override
    public String name() {
        return "network";
    }

    @Override
    public String summary() {
        return "Connects pods across nodes, and waits for the node to be Ready";
    }

    @Override
    public Set<Role> roles() {
        return Stages.NODES;
    }

    @Override
    public List<Need> needs() {
        return List.of(Need.sameHost("node"), Need.ended("node"));
    }

    @Override
    public Work describe(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }
        return switch (site.network().plugin()) {
            case FLANNEL -> flannel(site, host).expect(NodeHealth.ready(site, host));
            case ROUTES ->
                Work.NONE
                        .then(
                                "route the other nodes' pods",
                                Kubectl.nodes(),
                                seen -> routes(
                                        site,
                                        host,
                                        seen.known(Kubectl.nodes(), "the nodes").orElseThrow()))
                        .expect(NodeHealth.ready(site, host));
            case NONE -> Work.NONE.and(new Step.Skip("kube_network_plugin is none", List.of()));
        };
    }

    /** The CNI file comes last: it turns the node Ready, and pods would fail until flanneld has its lease. */
    private static Work flannel(Site site, Machine host) {
        return Services.flagsChecked(site, host, List.of(Component.FLANNELD))
                .want(
                        serves(host)
                                ? List.of(PodNetwork.flannelConfig(site), new FlannelRoutes(site, host))
                                : List.of(PodNetwork.flannelConfig(site)))
                .run(Services.of(site, host, Component.FLANNELD, NetworkHealth.flannelLease(site, host)))
                .want(PodNetwork.flannelCni())
                .expect(NetworkHealth.flannelRoutes(site, host));
    }

    private static boolean serves(Machine host) {
        return host.facts().served().contains(Component.FLANNELD.binary());
    }

    /**
     * With vxlan, flanneld sets a route only when it starts or the peer changes. A flannel.1 that was deleted comes back
     * without any, and flanneld still calls itself ready.
     */
    private record FlannelRoutes(Site site, Machine host) implements Resource {
        @Override
        public String name() {
            return "the routing between its pods and other nodes'";
        }

        @Override
        public List<Probe<?>> probes() {
            return List.of(Kubectl.nodes(), NetworkHealth.routeTable(), NetworkHealth.lease());
        }

        @Override
        public List<Change> compare(Observations seen) {
            List<KubeNode> nodes = seen.get(Kubectl.nodes()).value().orElse(List.of());
            // A node that joins in this run may have announced itself only a moment ago.
            List<KubeNode> settled = NetworkHealth.announced(host, nodes).stream()
                    .filter(node -> site.targeted().stream()
                            .noneMatch(peer -> peer.node().nodeName().equals(node.name()) && !serves(peer)))
                    .toList();
            List<String> missing = NetworkHealth.unrouted(settled, seen);
            Optional<KubeNode> own = nodes.stream()
                    .filter(node -> node.name().equals(host.node().nodeName()))
                    .findFirst();
            Optional<String> purpose = own.flatMap(node -> NetworkHealth.unleased(node, seen))
                    .map(range -> "to take the pod range " + range)
                    .or(() -> own.flatMap(node -> NetworkHealth.misdirected(site, host, node))
                            .map(other -> "to take its pods' traffic back from " + other))
                    .or(() -> missing.isEmpty()
                            ? Optional.empty()
                            : Optional.of("to route " + String.join(", ", missing)));
            return purpose.stream()
                    .map(why -> Change.of(
                            "have flanneld start anew, " + why, Script.of("forget-stamp", Component.FLANNELD.binary())))
                    .toList();
        }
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
        String table = others.stream()
                .map(node -> node.podRange() + " " + node.address() + "\n")
                .collect(Collectors.joining());
        String pods = site.network().pods().toString();
        String program = host.binary(Daemons.POD_ROUTES);
        ServiceSpec keeper = new ServiceSpec(
                Daemons.POD_ROUTES,
                "Routes between the pods of the Kubernetes cluster",
                List.of(program, "keep", pods, ROUTES_FILE),
                Map.of(),
                List.of(),
                false);
        Expectation routed =
                NetworkHealth.staticRoutes(others).explainedBy(ServiceDiagnosis.of(site, host, Daemons.POD_ROUTES));
        return Work.NONE
                .want(
                        new TextFile(program, "755", new Secret(Script.source(Daemons.POD_ROUTES)), true),
                        TextFile.of(ROUTES_FILE, table),
                        new Routes(others, Script.of("apply-routes", pods, ROUTES_FILE)))
                .run(new Service(keeper, List.of(), routed))
                .want(PodNetwork.bridgeCni(host, own));
    }

    /** Sets the routes at once, where the service would take some seconds to. */
    private record Routes(List<KubeNode> nodes, Script apply) implements Resource {
        @Override
        public String name() {
            return "the routes to other nodes' pods";
        }

        @Override
        public List<Probe<?>> probes() {
            return List.of(NetworkHealth.routeTable());
        }

        @Override
        public List<Change> compare(Observations seen) {
            List<String> missing = NetworkHealth.unrouted(nodes, seen);
            return missing.isEmpty()
                    ? List.of()
                    : List.of(Change.of("add routes to " + String.join(", ", missing), apply));
        }
    }
}
