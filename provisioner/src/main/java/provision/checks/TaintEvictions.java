package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import provision.cluster.Taint;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Tenant;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** A new NoExecute taint deletes pods at once, past their budgets, and nothing takes that back. */
final class TaintEvictions implements Check {
    private static final int LISTED = 10;

    private static boolean evicts(Machine host) {
        return host.facts().served().contains(Kubelet.DAEMON.name())
                && host.node().allTaints().stream()
                        .anyMatch(taint -> taint.effect().equals("NoExecute"));
    }

    @Override
    public List<Round> rounds() {
        return List.of(
                (site, seen) -> asker(site).stream()
                        .collect(Collectors.toMap(Machine::name, host -> List.<Probe<?>>of(Kubectl.nodes()))),
                (site, seen) ->
                        asker(site)
                                .filter(host -> !newlyTainted(site, nodes(host.answers(seen)))
                                        .isEmpty())
                                .stream()
                                .collect(Collectors.toMap(Machine::name, host -> List.<Probe<?>>of(Tenant.all()))));
    }

    private static Optional<Machine> asker(Site site) {
        return site.targeted().stream().filter(TaintEvictions::evicts).findFirst();
    }

    private static List<KubeNode> nodes(Observations seen) {
        return seen.get(Kubectl.nodes()).ignoringUnknown().orElse(List.of());
    }

    private static List<Machine> newlyTainted(Site site, List<KubeNode> nodes) {
        return site.targeted().stream()
                .filter(host -> nodes.stream()
                        .anyMatch(node -> node.name().equals(host.node().nodeName())
                                && !fresh(host, node).isEmpty()))
                .toList();
    }

    private static List<Taint> fresh(Machine host, KubeNode node) {
        return host.node().allTaints().stream()
                .filter(taint ->
                        taint.effect().equals("NoExecute") && !node.taints().contains(taint.toString()))
                .toList();
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Observations api = asker(site).map(host -> host.answers(seen)).orElse(Observations.NONE);
        List<Tenant> pods = api.get(Tenant.all()).ignoringUnknown().orElse(List.of());
        List<Finding> findings = new ArrayList<>();
        for (Machine host : newlyTainted(site, nodes(api))) {
            List<Taint> taints = nodes(api).stream()
                    .filter(node -> node.name().equals(host.node().nodeName()))
                    .flatMap(node -> fresh(host, node).stream())
                    .toList();
            List<String> evicted = pods.stream()
                    .filter(pod -> pod.node().equals(host.node().nodeName()) && pod.movable() && !pod.leaving())
                    .filter(pod -> taints.stream()
                            .anyMatch(taint -> !pod.tolerates(Documents.tree(
                                    Map.of("key", taint.key(), "value", taint.value(), "effect", taint.effect())))))
                    .map(Tenant::title)
                    .toList();
            if (!evicted.isEmpty()) {
                findings.add(
                        Finding.error(
                                        "taint-evicts",
                                        "a new NoExecute taint would delete running pods at once, past their disruption budgets")
                                .on(host.name())
                                .seen(taints + " is not tolerated by "
                                        + String.join(", ", evicted.subList(0, Math.min(LISTED, evicted.size())))
                                        + (evicted.size() > LISTED
                                                ? ", and " + (evicted.size() - LISTED) + " more"
                                                : ""))
                                .from(host.node().origin("node_taints"))
                                .fix(
                                        "use NoSchedule, or `kubectl drain` the node first; to have them deleted, add --skip-check taint-evicts"));
            }
        }
        return findings;
    }
}
