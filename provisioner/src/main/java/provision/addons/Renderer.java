package provision.addons;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.Helm;
import provision.artifacts.Releases;
import provision.cluster.Cluster;
import provision.cluster.Endpoint;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.controlplane.ApiServer;
import provision.components.node.OwnImages;
import provision.diagnostic.Finding;
import provision.kube.Documents;
import provision.plan.Site;

/**
 * What add-ons and charts are rendered with.
 *
 * @param arch that of any node: the documents are the same for all
 * @param versions of the releases, by the names of the files that they hold
 * @param surveyed empty where no host was asked, and only the images matter
 * @param remarks takes the findings that stop nothing
 */
public record Renderer(
        Cluster cluster,
        Artifacts artifacts,
        String arch,
        String kubeVersion,
        Map<String, String> versions,
        Optional<Site> surveyed,
        Consumer<Finding> remarks) {
    Path file(String document) {
        return artifacts.binary(document, arch).orElseThrow().path();
    }

    Helm helm() {
        return new Helm(artifacts
                .binary(ArtifactRequest.HELM, Helm.arch())
                .orElseThrow()
                .path());
    }

    /** The inventory's variables for add-ons, and what follows from the rest of it. */
    Map<String, Object> variables(AddOn addOn) {
        Network network = cluster.network();
        Map<String, Object> variables = new HashMap<>(cluster.addOns().values());
        variables.putAll(Documents.map(
                "kube_pods_subnet",
                network.pods().toString(),
                "kube_service_addresses",
                network.services().toString(),
                "kube_network_node_prefix",
                (long) network.nodePrefix(),
                "dns_domain",
                network.dnsDomain(),
                "kube_proxy",
                network.kubeProxy(),
                "in_containers",
                surveyed.stream()
                        .flatMap(site -> site.with(Role.CONTROL_PLANE).stream())
                        .anyMatch(host -> host.facts().container()),
                "nodes",
                cluster.nodes().stream().filter(Node::runsPods).count(),
                "node_ports",
                cluster.with(Role.CONTROL_PLANE).stream()
                        .flatMap(node -> ApiServer.DAEMON.given(node, "service-node-port-range").stream())
                        .findFirst()
                        .orElse("30000-32767"),
                "api_servers",
                cluster.with(Role.CONTROL_PLANE).stream()
                        .map(node -> surveyed.map(site -> site.address(node))
                                .orElse(node.ssh().address()))
                        .map(address -> new Endpoint(address, network.apiPort()).url())
                        .collect(Collectors.joining(" "))));
        addOn.documents()
                .forEach(document -> variables.put(
                        Releases.builtIn().holding(document).orElseThrow().variable(),
                        versions.getOrDefault(document, "")));
        for (String role : addOn.images()) {
            variables.put(
                    role.replace('-', '_') + "_image",
                    OwnImages.forPods(
                            cluster,
                            artifacts
                                    .image(role, arch)
                                    .orElseThrow()
                                    .references()
                                    .get(0)));
        }
        return variables;
    }
}
