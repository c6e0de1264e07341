package provision.stages;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.DisruptionBudget;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Tenant;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;

/**
 * Evicts pods and waits until they are gone. They are followed by uid, since a successor can have the same name, and
 * one that tolerates the cordon can come to the same node.
 */
record Eviction(String node, List<Tenant> pods, Machine host, Clock clock) implements ActionContext.Action {
    /** For each step forward, on top of the time that a pod may take to end. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Rounds in a row in which the API would evict a pod when asked, and then did not. */
    private static final int FRUITLESS = 10;

    Eviction of(List<Tenant> some) {
        return new Eviction(node, some, host, clock);
    }

    @Override
    public void perform(ActionContext context) throws InterruptedException {
        List<Tenant> staying = staying(pods);
        Instant since = clock.instant();
        int fruitless = 0;
        while (true) {
            if (!staying.isEmpty()) {
                context.apply(
                        host,
                        Change.of("evict the pods of node " + node, script("", staying))
                                .viaApi());
            }
            List<Tenant> left = left(context.observe(host, List.of(Tenant.on(node))));
            boolean moved = staying(left).size() < staying.size();
            since = moved ? clock.instant() : since;
            fruitless = moved ? 0 : fruitless + 1;
            staying = staying(left);
            if (fruitless > FRUITLESS && !staying.isEmpty()) {
                throw new Failure(blocked(staying, context.observe(host, probes(staying))));
            }
            Duration grace = left.stream()
                    .filter(Tenant::leaving)
                    .map(Tenant::grace)
                    .max(Comparator.naturalOrder())
                    .orElse(Duration.ZERO);
            context.await(
                    host,
                    progress(staying).within(PATIENCE.plus(grace).minus(Duration.between(since, clock.instant()))));
            if (staying.isEmpty()) {
                return;
            }
        }
    }

    /** Met when all are gone, or when one that was refused may go now. */
    Expectation progress(List<Tenant> refused) {
        return Expectation.of("the pods to leave node " + node, probes(refused), seen -> {
            if (seen.get(Tenant.on(node)).isUnknown()) {
                return List.of(Finding.error("drain-stuck", "the pods of node " + node + " could not be listed")
                        .seen(seen.get(Tenant.on(node)).reason())
                        .fix("`provision status` says what is wrong with the apiservers"));
            }
            List<Tenant> left = left(seen);
            List<Tenant> staying = staying(left);
            if (!refused.isEmpty()) {
                return staying.size() < refused.size()
                                || staying.stream()
                                        .anyMatch(pod -> !seen.get(trial(pod)).isUnknown())
                        ? List.of()
                        : List.of(blocked(staying, seen));
            }
            // Only its kubelet can confirm that a pod has ended.
            boolean silent = seen.get(Kubectl.node(node))
                    .ignoringUnknown()
                    .flatMap(KubeNode::notReady)
                    .isPresent();
            return left.isEmpty() || silent ? List.of() : List.of(stuck(left));
        });
    }

    private List<Probe<?>> probes(List<Tenant> refused) {
        List<Probe<?>> probes = new ArrayList<>(List.of(Tenant.on(node)));
        probes.add(refused.isEmpty() ? Kubectl.node(node) : DisruptionBudget.all());
        refused.forEach(pod -> probes.add(trial(pod)));
        return probes;
    }

    private Finding blocked(List<Tenant> staying, Observations seen) {
        List<DisruptionBudget> budgets =
                seen.get(DisruptionBudget.all()).ignoringUnknown().orElse(List.of());
        String evidence = staying.stream()
                .map(pod -> {
                    String held = budgets.stream()
                            .filter(budget -> budget.covers(pod))
                            .map(budget -> "budget " + budget.title() + " (" + budget.summary() + ")")
                            .collect(Collectors.joining(" and "));
                    return pod.title() + (held.isEmpty() ? "" : " is under " + held) + ": "
                            + seen.get(trial(pod)).reason();
                })
                .collect(Collectors.joining("\n"));
        return Finding.error("drain-blocked", "the API refuses to evict pods from node " + node)
                .seen(evidence)
                .fix("add replicas or room for them on other nodes, loosen the budget, or delete those pods yourself."
                        + " The node stays cordoned until the same command has finished");
    }

    private Finding stuck(List<Tenant> left) {
        return Finding.error("drain-stuck", "evicted pods do not end on node " + node)
                .seen(left.stream()
                        .map(pod -> pod.title() + " is terminating, with a grace period of "
                                + pod.grace().toSeconds() + " s")
                        .collect(Collectors.joining("\n")))
                .fix("look for a finalizer or a volume that does not unmount, with `kubectl describe pod`."
                        + " The node stays cordoned until the same command has finished");
    }

    private List<Tenant> left(Observations seen) {
        Set<String> ours = pods.stream().map(Tenant::uid).collect(Collectors.toSet());
        return seen.known(Tenant.on(node), "the pods on node " + node).stream()
                .flatMap(List::stream)
                .filter(pod -> ours.contains(pod.uid()))
                .toList();
    }

    private static List<Tenant> staying(List<Tenant> pods) {
        return pods.stream().filter(pod -> !pod.leaving()).toList();
    }

    /** The API's own verdict, which takes in admission webhooks as well as budgets. */
    static Probe<String> trial(Tenant pod) {
        return Probe.text(script("?dryRun=All", List.of(pod))).viaApi();
    }

    private static Script script(String query, List<Tenant> pods) {
        return Script.of(
                "evict",
                Stream.concat(
                                Stream.of(query),
                                pods.stream().flatMap(pod -> Stream.of(pod.namespace(), pod.name(), pod.uid())))
                        .toList());
    }
}
