package provision.components.controlplane;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import provision.components.ServiceHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Probe;
import provision.kube.Kubectl;
import provision.plan.Expectation;

/**
 * A controller manager answers its health check while it waits for the lead, and starts its controllers, which is
 * where many flags are first used, only when it has it.
 */
public final class ControllerLease {
    /** Two renewals, by which time the controllers have started. */
    private static final Duration SETTLED = Duration.ofSeconds(4);

    private ControllerLease() {}

    public static Probe<JsonNode> probe() {
        return Kubectl.get("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-controller-manager");
    }

    public static Expectation readable() {
        return Expectation.on(
                        "the controller managers' lease",
                        probe(),
                        answer -> answer.isPresent() ? List.of() : judge(MissingNode.getInstance(), answer))
                .within(ServiceHealth.PATIENCE);
    }

    /** Some controller manager has renewed the lease since it was seen as given, and has held it for a while. */
    public static Expectation heldSince(JsonNode before) {
        Probe<JsonNode> lease = probe();
        return Expectation.on("a controller manager to lead", lease, answer -> judge(before, answer))
                .within(ServiceHealth.PATIENCE);
    }

    static List<Finding> judge(JsonNode before, Observation<JsonNode> answer) {
        Optional<JsonNode> now = answer.ignoringUnknown();
        Optional<Instant> renewed = now.flatMap(lease -> time(lease, "renewTime"));
        Optional<Instant> acquired = now.flatMap(lease -> time(lease, "acquireTime"));
        if (renewed.isPresent()
                && acquired.isPresent()
                && !renewed.equals(time(before, "renewTime"))
                && !renewed.get().isBefore(acquired.get().plus(SETTLED))) {
            return List.of();
        }
        return List.of(Finding.error("controller-leader", "no controller manager keeps the lead")
                .seen(now.map(lease -> "the lease is with "
                                + lease.at("/spec/holderIdentity").asText("nobody") + ", who last renewed it at "
                                + lease.at("/spec/renewTime").asText())
                        .orElse(answer.reason()))
                .fix("read the log of kube-controller-manager on that host"));
    }

    private static Optional<Instant> time(JsonNode lease, String field) {
        try {
            return Optional.of(Instant.parse(lease.path("spec").path(field).asText()));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
