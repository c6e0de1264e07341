package provision.stages;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.plan.ActionContext;
import provision.plan.Expectation;
import provision.plan.Machine;

/**
 * What worked on a node before its turn. One walk through the checks takes it, and the same walk later holds the node
 * to it. It is kept on the host, for a run that has to finish the turn.
 */
final class Baseline {
    private static final String WORKS = "works";

    private final ActionContext context;
    private final Machine host;
    private final Map<String, List<String>> notes;
    private final boolean taking;
    private final List<String> faults = new ArrayList<>();

    private Baseline(ActionContext context, Machine host, Map<String, List<String>> notes, boolean taking) {
        this.context = context;
        this.host = host;
        this.notes = notes;
        this.taking = taking;
    }

    static Baseline take(ActionContext context, Machine host) {
        return new Baseline(context, host, new LinkedHashMap<>(), true);
    }

    static Baseline read(ActionContext context, Machine host, List<String> lines) {
        return new Baseline(
                context, host, Fields.parse(String.join("\n", lines), ' ').values(), false);
    }

    boolean isTaking() {
        return taking;
    }

    /** Notes some facts; or, afterwards, recalls them. */
    List<String> note(String key, Supplier<List<String>> facts) {
        return taking ? notes.computeIfAbsent(key, unused -> facts.get()) : recall(key);
    }

    List<String> recall(String key) {
        return notes.getOrDefault(key, List.of());
    }

    /** Finds out whether something works; or, afterwards, fails unless it still does. What did not is not tried again. */
    boolean holds(String ability, ActionContext.Action trial) throws InterruptedException {
        if (!taking) {
            boolean worked = recall(WORKS).contains(ability);
            if (worked) {
                trial.perform(context);
            }
            return worked;
        }
        try {
            trial.perform(context);
            notes.computeIfAbsent(WORKS, key -> new ArrayList<>()).add(ability);
            return true;
        } catch (Failure failure) {
            Finding first = failure.findings().get(0);
            lacks(ability, first.evidence().lines().findFirst().orElse(first.message()));
            return false;
        }
    }

    /** @param beforehand how long it gets while the baseline is taken, when nothing is starting up */
    boolean holds(String ability, Expectation expectation, Duration beforehand) throws InterruptedException {
        return holds(ability, any -> context.await(host, taking ? expectation.within(beforehand) : expectation));
    }

    void lacks(String ability, String why) {
        faults.add(ability + ": " + why);
    }

    Optional<Finding> gaps() {
        return faults.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.warning(
                                "node-unproven",
                                "some things did not work on the node before the change, and cannot show whether it hurts")
                        .seen(String.join("\n", faults))
                        .fix("nothing, if this run is to repair them; `verify` tries the whole cluster afterwards"));
    }

    String render() {
        return notes.entrySet().stream()
                .flatMap(note -> note.getValue().stream().map(value -> note.getKey() + " " + value))
                .collect(Collectors.joining("\n"));
    }
}
