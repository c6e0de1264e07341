package provision.engine;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.plan.Diagnosis;

/** Remembers the process behind each service that this run has seen up, so that a death is noticed, respawned or not. */
final class Vigil {
    private final Fleet fleet;
    private final Map<Diagnosis.Suspect, Long> processes = new ConcurrentHashMap<>();
    private final Map<Diagnosis.Suspect, Charge> charges = new ConcurrentHashMap<>();

    /** A service that passed its checks, and the task that vouched for it. */
    record Charge(Task task, Diagnosis diagnosis) {}

    Vigil(Fleet fleet) {
        this.fleet = fleet;
    }

    static Probe<ServiceState> state(Diagnosis.Suspect suspect) {
        return suspect.host().init().state(suspect.service());
    }

    /** To be called before a restart of our own. */
    void forget(Diagnosis.Suspect suspect) {
        processes.remove(suspect);
        charges.remove(suspect);
    }

    void vouch(Task task, Diagnosis diagnosis) {
        charges.put(diagnosis.subject(), new Charge(task, diagnosis));
    }

    List<Charge> charges() {
        return List.copyOf(charges.values());
    }

    /** Whether a service that should be up is down, or is another process than when it was first seen. */
    boolean died(Diagnosis.Suspect suspect, Observation<ServiceState> state) {
        if (state.isUnknown()) {
            return false;
        }
        long pid = state.value().map(ServiceState::pid).orElse(0L);
        return pid == 0 || processes.computeIfAbsent(suspect, first -> pid) != pid;
    }

    /** Whether every instance of some service that the subject depends on has died after passing its checks. */
    boolean upstreamDied(Diagnosis diagnosis) {
        return diagnosis.upstream().stream()
                .collect(Collectors.groupingBy(Diagnosis.Suspect::service))
                .values()
                .stream()
                .anyMatch(instances -> instances.stream()
                        .allMatch(suspect -> charges.containsKey(suspect)
                                && died(
                                        suspect,
                                        look(suspect, List.of(state(suspect))).get(state(suspect)))));
    }

    /** Gathers the state and log of every suspect, and has them explained. */
    List<Finding> explain(Diagnosis diagnosis, List<Finding> symptoms) {
        List<Diagnosis.Evidence> evidence = Stream.concat(diagnosis.upstream().stream(), Stream.of(diagnosis.subject()))
                .map(suspect -> {
                    Probe<String> log = suspect.host().init().log(suspect.service());
                    Observations seen = look(suspect, List.of(state(suspect), log));
                    Observation<ServiceState> state = seen.get(state(suspect));
                    return new Diagnosis.Evidence(suspect, state, seen.get(log), died(suspect, state));
                })
                .toList();
        return diagnosis.explain(symptoms, evidence);
    }

    /** A suspect's host may be the one that has gone away. */
    private Observations look(Diagnosis.Suspect suspect, List<Probe<?>> probes) {
        try {
            return fleet.observe(suspect.host(), probes);
        } catch (Failure lost) {
            return Observations.NONE;
        }
    }
}
