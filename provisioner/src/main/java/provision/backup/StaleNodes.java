package provision.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import provision.addons.CoreDns;
import provision.cluster.Node;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/**
 * The restored Nodes that are no host of the inventory. They are reported and not deleted, but the stages that follow
 * must neither route to a dead one nor count on its CoreDNS.
 */
final class StaleNodes {
    /** The controller manager wins its election, and then gives a kubelet 50 s to speak. */
    private static final Duration VERDICT = Duration.ofMinutes(3);

    private StaleNodes() {}

    static Work work(Site site, Machine host) {
        return Work.NONE.then("look for Nodes that are gone", Kubectl.nodes(), seen -> {
            List<String> names = stale(site, seen).stream().map(KubeNode::name).toList();
            return names.isEmpty()
                    ? Work.NONE
                    : Work.NONE.act(
                            "move CoreDNS and routes off those that are dead of " + String.join(", ", names),
                            context -> setAside(site, host, context));
        });
    }

    private static List<KubeNode> stale(Site site, Observations seen) {
        Set<String> listed = site.cluster().nodes().stream()
                .filter(Node::runsPods)
                .map(Node::nodeName)
                .collect(Collectors.toSet());
        return seen.known(Kubectl.nodes(), "the nodes").orElse(List.of()).stream()
                .filter(node -> !listed.contains(node.name()))
                .toList();
    }

    private static void setAside(Site site, Machine host, ActionContext context) throws InterruptedException {
        context.await(host, judged(site, context.observe(host, List.of(leases()))));
        for (KubeNode node : stale(site, context.observe(host, List.of(Kubectl.nodes())))) {
            boolean dead = node.notReady().isPresent();
            if (dead) {
                Script script = Script.of(
                        "restore-stale-node",
                        node.name(),
                        CoreDns.LABEL + "=" + CoreDns.SERVICE,
                        KubeNode.LAST_ADDRESS + "=" + node.lastAddress());
                context.apply(
                        host,
                        Change.of("move CoreDNS and routes off " + node.name(), script)
                                .viaApi());
            }
            context.report(Finding.warning("restore-stale-node", "the backup has a Node that is not in the inventory")
                    .seen(node.name()
                            + (node.address().isEmpty() ? "" : ", at " + node.address())
                            + (dead ? ", is not Ready" : ", is running"))
                    .fix(
                            dead
                                    ? "if that machine is gone, `kubectl delete node " + node.name()
                                            + "` frees its pods to start elsewhere"
                                    : "add it to the inventory, or restart its kubelet and kube-proxy yourself"));
        }
    }

    /** In the backup they were Ready. Each soon either renews its lease, or is marked as unreachable. */
    private static Expectation judged(Site site, Observations before) {
        return Expectation.of("the Nodes that are gone to be noticed", List.of(Kubectl.nodes(), leases()), seen -> {
                    String open = seen.get(Kubectl.nodes()).isUnknown()
                            ? seen.get(Kubectl.nodes()).reason()
                            : stale(site, seen).stream()
                                    .filter(node -> node.notReady().isEmpty())
                                    .map(KubeNode::name)
                                    .filter(name -> !renewed(name, before, seen))
                                    .collect(Collectors.joining(", "));
                    return open.isEmpty()
                            ? List.of()
                            : List.of(
                                    Finding.error("restore-stale-node", "Nodes that show no life still count as Ready")
                                            .seen(open)
                                            .fix("delete those that are gone with `kubectl delete node`")
                                            .then("provision up"));
                })
                .within(VERDICT);
    }

    private static boolean renewed(String node, Observations before, Observations now) {
        return !before.get(leases()).isUnknown()
                && !now.get(leases()).isUnknown()
                && !renewal(node, before).equals(renewal(node, now));
    }

    private static String renewal(String node, Observations seen) {
        return seen.get(leases()).ignoringUnknown().stream()
                .flatMap(list -> Documents.elements(list.path("items")))
                .filter(lease -> lease.at("/metadata/name").asText().equals(node))
                .map(lease -> lease.at("/spec/renewTime").asText())
                .collect(Collectors.joining());
    }

    private static Probe<JsonNode> leases() {
        return Kubectl.get("/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases");
    }
}
