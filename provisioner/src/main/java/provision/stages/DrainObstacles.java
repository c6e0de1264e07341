package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.kube.DisruptionBudget;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Tenant;

/**
 * What a drain would run into, judged beforehand.
 *
 * @param pods those on the nodes that are to be drained
 */
record DrainObstacles(List<KubeNode> nodes, List<Tenant> pods, List<DisruptionBudget> budgets, Drain.Purpose purpose) {
    private static final String BUDGET = "disruption-budget";
    private static final int LISTED = 20;

    static List<Finding> find(Set<String> drained, Drain.Purpose purpose, Observations seen) {
        if (drained.isEmpty()) {
            return List.of();
        }
        Optional<String> silence = Drain.obstacleProbes().stream()
                .filter(probe -> seen.get(probe).isUnknown())
                .map(probe -> seen.get(probe).reason())
                .findFirst();
        if (silence.isPresent()) {
            return List.of(Finding.unknown(BUDGET, "could not find out whether a disruption budget would block a drain")
                    .seen(silence.get())
                    .fix("look at `kubectl get poddisruptionbudgets --all-namespaces`"));
        }
        return new DrainObstacles(
                        seen.known(Kubectl.nodes(), "the API").orElse(List.of()),
                        seen.known(Tenant.all(), "the API").orElse(List.of()).stream()
                                .filter(pod -> drained.contains(pod.node()) && pod.movable() && !pod.leaving())
                                .toList(),
                        seen.known(DisruptionBudget.all(), "the API").orElse(List.of()),
                        purpose)
                .findings();
    }

    private List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        budgets.forEach(budget -> judge(budget).ifPresent(findings::add));
        List<Tenant> bare =
                pods.stream().filter(pod -> pod.controller().isEmpty()).toList();
        if (!bare.isEmpty()) {
            findings.add(Finding.warning(
                            "pod-unmanaged",
                            purpose == Drain.Purpose.REMOVAL
                                    ? "pods that have no controller will be deleted, and nothing makes them anew"
                                    : "pods that have no controller will stay on their nodes, and may be restarted there")
                    .seen(list(bare))
                    .fix("move them yourself first, or run them from a Deployment"));
        }
        List<Tenant> scratch = evicted().filter(Tenant::scratch).toList();
        if (!scratch.isEmpty()) {
            findings.add(Finding.warning("pod-local-data", "pods will lose what their emptyDir volumes hold")
                    .seen(list(scratch))
                    .fix("copy out first whatever is more than a cache"));
        }
        return findings;
    }

    private Optional<Finding> judge(DisruptionBudget budget) {
        List<Tenant> covered = evicted().filter(budget::covers).toList();
        List<Tenant> guarded = covered.stream().filter(budget::guards).toList();
        List<Tenant> twice = covered.stream()
                .filter(pod -> pod.phase().equals("Running"))
                .filter(pod -> budgets.stream().filter(each -> each.covers(pod)).count() > 1)
                .toList();
        Finding blocks = Finding.error(BUDGET, "the disruption budget " + budget.title() + " would block a drain");
        if (!twice.isEmpty()) {
            return Optional.of(blocks.seen("the API evicts no pod that is under two budgets\n" + list(twice))
                    .fix("narrow the selectors, so that each pod is under one budget"));
        }
        if (guarded.isEmpty()) {
            return Optional.empty();
        }
        String evidence = budget.summary() + "\n" + list(guarded);
        if (budget.allowedAtBest() <= 0) {
            return Optional.of(blocks.seen(evidence).fix("add a replica, or loosen the budget for the time being"));
        }
        List<Tenant> stranded = guarded.stream().filter(this::hasNowhereToGo).toList();
        if (stranded.stream().collect(Collectors.groupingBy(Tenant::node, Collectors.counting())).values().stream()
                .anyMatch(count -> count > budget.allowedAtBest())) {
            return Optional.of(blocks.seen(evidence + "\nno other node would take their successors")
                    .fix("add or uncordon a node that they can run on, or loosen the budget for the time being"));
        }
        if (budget.allowed() > 0) {
            return Optional.empty();
        }
        // Pods that an unfinished drain of ours has moved may be waiting for that very node.
        boolean resuming = nodes.stream().anyMatch(node -> new Drain(node.name(), purpose).marks(node));
        return Optional.of((resuming ? Finding.warning(BUDGET, blocks.message()) : blocks)
                .seen(evidence)
                .fix("wait for its other pods to be ready, or fix them; or loosen the budget for the time being"));
    }

    private boolean hasNowhereToGo(Tenant pod) {
        return nodes.stream()
                .filter(node -> !node.name().equals(pod.node()))
                .filter(node -> !Drain.cordoned(node)
                        || Stream.of(Drain.Purpose.UPGRADE, Drain.Purpose.ROLLOUT)
                                .anyMatch(passing -> new Drain(node.name(), passing).marks(node)))
                .noneMatch(pod::fits);
    }

    private Stream<Tenant> evicted() {
        return pods.stream().filter(purpose::evicts);
    }

    private static String list(List<Tenant> pods) {
        return pods.stream()
                        .limit(LISTED)
                        .map(pod -> pod.title() + " on " + pod.node())
                        .collect(Collectors.joining("\n"))
                + (pods.size() > LISTED ? "\nand " + (pods.size() - LISTED) + " more" : "");
    }
}
