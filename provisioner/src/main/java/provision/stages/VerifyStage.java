package provision.stages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import provision.addons.Applied;
import provision.addons.OwnPods;
import provision.addons.Proofs;
import provision.addons.SetRecord;
import provision.checks.PodHealth;
import provision.checks.PodTraffic;
import provision.checks.TestPods;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.network.NetworkHealth;
import provision.components.node.OwnImages;
import provision.host.Probe;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Step;
import provision.plan.Work;

/** Proves with test pods that pods, Services and DNS work across nodes. */
final class VerifyStage {
    static final Stage STAGE = StageSpec.of(
                    "verify",
                    "Proves with test pods that pods, Services and DNS work across nodes",
                    Set.of(),
                    VerifyStage::work)
            .needing(Need.all("network"), Need.all("dns"), Need.all("add-ons"));

    static final OwnPods TEST_PODS = new OwnPods(TestPods.IMAGE);

    private VerifyStage() {}

    private static Work work(Site site, Machine host) {
        if (site.targeted().stream().noneMatch(machine -> machine.node().runsPods())) {
            boolean any = site.cluster().nodes().stream().anyMatch(Node::runsPods);
            return Work.skip(any ? "no node is within --limit" : "no host is a node");
        }
        return Work.NONE.then("run test pods", List.of(Kubectl.nodes(), SetRecord.ALL), seen -> {
            Set<String> installed =
                    seen.known(SetRecord.ALL, "the add-ons").orElse(Map.of()).keySet();
            List<KubeNode> nodes = seen.known(Kubectl.nodes(), "the nodes").orElseThrow();
            if (site.network().plugin() == Network.Plugin.NONE
                    && nodes.stream().anyMatch(node -> node.notReady().isPresent())) {
                return Work.skip("there is no pod network yet", NetworkHealth.noNetworkYet());
            }
            if (!site.podNetwork().routesByHand()
                    || site.targets().size() == site.cluster().nodes().size()) {
                return trial(site, nodes, installed);
            }
            if (host.node().spared()) {
                return Work.skip("hosts outside --limit may lack routes; run it without --limit");
            }
            // Static routes to a new node reach only the hosts within the limit; the control plane stands for the rest.
            List<KubeNode> others = NetworkHealth.others(host, nodes);
            return Work.NONE.then("run test pods", NetworkHealth.routeTable(), table -> {
                List<String> missing = NetworkHealth.unrouted(others, table);
                return missing.isEmpty()
                        ? trial(site, nodes, installed)
                        : Work.skip("hosts outside --limit lack routes", NetworkHealth.outsideLimit(host, missing));
            });
        });
    }

    /**
     * The nodes that get a pod, each with its image. Those within --limit could agree among themselves and still be cut
     * off from the rest, so one node outside it takes part: one that the run has reached, else any for a lone node.
     */
    private static Map<String, String> places(Site site, List<KubeNode> registered) {
        Map<String, String> images = new LinkedHashMap<>();
        site.targeted().stream()
                .filter(machine -> machine.node().runsPods())
                .forEach(machine -> images.put(
                        machine.node().nodeName(),
                        OwnImages.forPods(site.cluster(), site.imageName(TEST_PODS.name(), machine))));
        Stream<Node> reached = site.machines().values().stream().map(Machine::node);
        Stream.concat(reached, images.size() == 1 ? site.cluster().nodes().stream() : Stream.empty())
                .map(Node::nodeName)
                .filter(name -> !images.containsKey(name)
                        && registered.stream()
                                .anyMatch(node -> node.name().equals(name)
                                        && node.notReady().isEmpty()
                                        && node.pressures().isEmpty()))
                .findFirst()
                .ifPresent(name -> images.put(name, images.values().iterator().next()));
        return images;
    }

    private static Work trial(Site site, List<KubeNode> registered, Set<String> installed) {
        // A new name each time, so that no resolver has an answer for it in its cache.
        String name = "provision-verify-" + UUID.randomUUID().toString().substring(0, 8);
        Map<String, String> places = places(site, registered);
        List<Map.Entry<String, String>> nodes = List.copyOf(places.entrySet());
        Proofs proofs = new Proofs(site, name, places);
        List<Map<String, Object>> further = proofs.objects(installed::contains);
        List<Map<String, Object>> objects = new ArrayList<>(List.of(service(name, nodes.size())));
        for (int i = 0; i < nodes.size(); i++) {
            objects.add(TestPods.pod(
                    name + "-" + i, name, nodes.get(i).getKey(), nodes.get(i).getValue(), "pod-" + i));
        }
        objects.addAll(further);
        Probe<List<KubePod>> pods = Kubectl.pods(TestPods.LABEL, name);
        Probe<JsonNode> service = Kubectl.get("/api/v1/namespaces/kube-system/services/" + name);
        Work work = Work.NONE
                .expect(PodHealth.serviceAccount())
                // A cluster's first snapshot: by now it is whole, and it has no test pods yet.
                .act("", context -> Snapshots.take(site, context, false))
                .want(Applied.ours("the test pods", objects))
                .expect(PodHealth.running(pods, nodes.size()))
                .and(site.podNetwork().makesNodesReady() ? Work.NONE : Work.NONE.expect(PodHealth.dns()))
                .then(
                        "send traffic between the test pods",
                        List.of(pods, service),
                        seen -> traffic(
                                site,
                                seen.known(pods, "the test pods").orElseThrow().stream()
                                        .sorted(Comparator.comparing(KubePod::name))
                                        .toList(),
                                seen.known(service, "the test Service")
                                        .orElseThrow()
                                        .at("/spec/clusterIP")
                                        .asText(),
                                name + ".kube-system.svc." + site.network().dnsDomain()))
                .and(proofs.work(installed::contains));

        return Work.NONE.and(new Step.Trial("run test pods", work, TestPods.removal(TestPods.LABEL, further)));
    }

    private static Work traffic(Site site, List<KubePod> pods, String address, String name) {
        Work work = Work.NONE.expect(PodTraffic.between(site, pods, address, name));
        for (Machine controlPlane : site.with(Role.CONTROL_PLANE)) {
            if (site.targets().contains(controlPlane.name())
                    && controlPlane.node().runsPods()) {
                work = work.expectOn(controlPlane, PodTraffic.fromHost(site, controlPlane, pods, address));
            }
        }
        return work;
    }

    /** A target port that is given by name leads only to the pod that declares it. */
    private static Map<String, Object> service(String name, int pods) {
        return TestPods.service(
                name,
                name,
                "ClusterIP",
                List.of(
                        Documents.map("name", "first", "port", PodTraffic.TO_FIRST_POD, "targetPort", "pod-0"),
                        Documents.map(
                                "name", "second", "port", PodTraffic.TO_SECOND_POD, "targetPort", "pod-" + 1 % pods)));
    }
}
