package provision.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.plan.Change;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Service;

/**
 * Decides which services must start anew. A stamp on the host lists the inputs with which a service was last found
 * healthy, and goes before any of them is touched, so no crash can lose a restart.
 */
record Restarts(Machine host, List<Service> services) {

    /** @param running the names of those among the restarting that are up */
    record Plan(List<Service> restarting, List<String> running, List<Change> changes) {}

    List<Probe<?>> probes() {
        return services.stream()
                .flatMap(service -> Stream.<Probe<?>>of(host.init().state(service.name()), staleInputs(service)))
                .toList();
    }

    /** @param planned the files that a dry run would have written by now */
    Plan plan(Observations seen, Set<String> planned) {
        List<Service> restarting = new ArrayList<>();
        List<String> running = new ArrayList<>();
        List<String> descriptions = new ArrayList<>();
        List<Change> changes = new ArrayList<>();
        for (Service service : services) {
            Optional<ServiceState> state = seen.known(host.init().state(service.name()), service.name())
                    .filter(ServiceState::running);
            if (state.isEmpty()) {
                restarting.add(service);
                descriptions.add("start " + service.name());
            } else if (stale(service, state.get(), seen, planned)) {
                restarting.add(service);
                running.add(service.name());
                descriptions.add("restart " + service.name());
            } else if (!state.get().enabled()) {
                changes.add(Change.of(
                        "enable " + service.name() + " at boot", host.init().enable(service.name())));
            }
        }
        if (!restarting.isEmpty()) {
            changes.add(Change.of(
                    String.join(", ", descriptions),
                    host.init().restart(restarting.stream().map(Service::name).toList())));
        }
        return new Plan(restarting, running, changes);
    }

    private boolean stale(Service service, ServiceState state, Observations seen, Set<String> planned) {
        return !Collections.disjoint(planned, service.allInputs(host.init()))
                || staleSince(service, seen).isPresent()
                || !matches(service, state);
    }

    /** Why a running service cannot be trusted to use the files that it has now; empty if it can. */
    Optional<String> staleSince(Service service, Observations seen) {
        return reason(seen.known(staleInputs(service), service.name()));
    }

    /** Which of the inputs that its stamp lists have changed. */
    static Probe<String> edited(Service service) {
        return Probe.text(Script.of("stamp", service.name()));
    }

    static Optional<String> reason(Optional<String> changedInputs) {
        return changedInputs
                .map(paths -> paths.isEmpty()
                        ? Optional.<String>empty()
                        : Optional.of("changed: " + paths.replace("\n", ", ")))
                .orElse(Optional.of("the last run that changed its files did not see it restarted and healthy"));
    }

    private Probe<String> staleInputs(Service service) {
        return Probe.text(Script.of("stamp", nameAndInputs(service)));
    }

    Change stamp(Service service) {
        return Change.of(
                "record that " + service.name() + " is healthy", Script.of("write-stamp", nameAndInputs(service)));
    }

    private List<String> nameAndInputs(Service service) {
        return Stream.concat(Stream.of(service.name()), service.allInputs(host.init()).stream())
                .toList();
    }

    /** A script's argv has its interpreter in front. */
    private static boolean matches(Service service, ServiceState state) {
        List<String> wanted = service.spec().command();
        List<String> running = state.command();
        return running.equals(wanted)
                || (running.size() == wanted.size() + 1
                        && running.subList(1, running.size()).equals(wanted));
    }

    Expectation runsAsDescribed(Service service) {
        Probe<ServiceState> probe = host.init().state(service.name());
        Expectation expectation = Expectation.of(
                        service.name() + " to run with its flags",
                        List.of(probe),
                        seen -> seen.known(probe, service.name())
                                .filter(state -> !matches(service, state))
                                .map(state -> List.of(mismatch(service, state)))
                                .orElse(List.of()))
                .within(Duration.ofSeconds(2));
        Diagnosis diagnosis = service.ready().diagnosis();
        return diagnosis == null ? expectation : expectation.explainedBy(diagnosis);
    }

    private Finding mismatch(Service service, ServiceState state) {
        List<String> wanted = service.spec().command();
        List<String> lacking =
                wanted.stream().filter(word -> !state.command().contains(word)).toList();
        List<String> extra =
                state.command().stream().filter(word -> !wanted.contains(word)).toList();
        return Finding.error("process-flags", service.name() + " is running with other flags than the inventory's")
                .seen("it lacks: " + names(lacking) + "\nit has instead: " + names(extra))
                .fix("remove what overrides " + host.init().definitionPath(service.name()) + " (`"
                        + host.init().overridesCommand(service.name())
                        + "` shows it), and put those flags in the inventory");
    }

    /** Values are left out, since one may be a secret. */
    private static String names(List<String> words) {
        return words.isEmpty()
                ? "nothing"
                : words.stream().map(word -> word.split("=", 2)[0]).collect(Collectors.joining(" "));
    }
}
