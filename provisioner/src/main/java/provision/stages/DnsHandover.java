package provision.stages;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import provision.addons.CoreDns;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.kube.Tenant;
import provision.plan.ActionContext;
import provision.plan.Expectation;

/**
 * Evicts the cluster's last ready DNS pod after the others, once another node has one. Draining the first of two nodes
 * puts both pods on the second. A disruption budget would do the same, but could block a drain for good.
 */
record DnsHandover(Eviction eviction) implements ActionContext.Action {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    @Override
    public void perform(ActionContext context) throws InterruptedException {
        Optional<Tenant> last = last(context.observe(eviction.host(), List.of(dnsPods(), Kubectl.nodes())));
        if (last.isEmpty()) {
            eviction.perform(context);
            return;
        }
        eviction.of(eviction.pods().stream()
                        .filter(pod -> !pod.equals(last.get()))
                        .toList())
                .perform(context);
        context.await(
                eviction.host(), servedElsewhere(eviction.clock().instant().plus(PATIENCE)));
        eviction.of(List.of(last.get())).perform(context);
    }

    /** Empty where holding a pod back would gain nothing. */
    Optional<Tenant> last(Observations seen) {
        if (seen.get(dnsPods()).ignoringUnknown().orElse(List.of()).size() < 2 || readyElsewhere(seen)) {
            return Optional.empty();
        }
        return eviction.pods().stream()
                .filter(pod -> pod.namespace().equals("kube-system")
                        && pod.labels().path(CoreDns.LABEL).asText().equals(CoreDns.SERVICE)
                        && pod.ready()
                        && !pod.leaving())
                .filter(pod -> seen.get(Kubectl.nodes()).ignoringUnknown().orElse(List.of()).stream()
                        .anyMatch(node -> !Drain.cordoned(node) && pod.fits(node)))
                .findFirst();
    }

    private Expectation servedElsewhere(Instant deadline) {
        return Expectation.of(
                        "a DNS pod on another node",
                        List.of(dnsPods()),
                        seen -> readyElsewhere(seen)
                                        || eviction.clock().instant().isAfter(deadline)
                                ? List.of()
                                : List.of(
                                        Finding.error("pod-not-running", "no other node has a DNS pod that is ready")))
                .within(PATIENCE.multipliedBy(2));
    }

    private boolean readyElsewhere(Observations seen) {
        return seen.get(dnsPods()).ignoringUnknown().orElse(List.of()).stream()
                .anyMatch(pod -> pod.ready() && !pod.node().equals(eviction.node()));
    }

    static Probe<List<KubePod>> dnsPods() {
        return Kubectl.livePods(CoreDns.LABEL, CoreDns.SERVICE);
    }
}
