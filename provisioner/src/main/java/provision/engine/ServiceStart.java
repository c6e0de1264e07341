package provision.engine;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import provision.diagnostic.Failure;
import provision.host.Previous;
import provision.plan.Change;
import provision.plan.Diagnosis;
import provision.plan.Machine;
import provision.plan.Service;
import provision.plan.Step;

/** Starts or restarts those of some services that need it, behind the stage's gate if it has one, and awaits all. */
record ServiceStart(
        Run run,
        Task task,
        Machine host,
        TaskChanges changes,
        Optional<RolloutGate> rolling,
        Consumer<String> disturbance) {

    /** @param fail takes a failed restart back, before Ctrl-C can come between */
    void perform(Step.Run step, Consumer<Failure> fail) throws InterruptedException {
        List<Service> services = step.services();
        TaskChanges.Gate gate = rolling.isPresent() ? rolling.get() : TaskChanges.Gate.OPEN;
        if (!step.keepDefinition()) {
            changes.converge(
                    services.stream()
                            .flatMap(service -> service.resources(host).stream())
                            .toList(),
                    gate);
        }
        Restarts restarts = new Restarts(host, services);
        Set<String> planned = new HashSet<>(run.planned().getOrDefault(host.name(), Set.of()));
        if (step.start() == Step.Start.ANEW) {
            services.forEach(service -> planned.add(host.init().definitionPath(service.name())));
        }
        Restarts.Plan plan = restarts.plan(
                run.fleet()
                        .confirm(
                                host,
                                restarts.probes(),
                                seen -> restarts.plan(seen, planned).changes().isEmpty()),
                planned);
        if (rolling.isPresent() && !plan.restarting().isEmpty() && rolling.get().putsOff()) {
            return;
        }
        if (!plan.running().isEmpty()) {
            changes.enterTurn("restart " + String.join(", ", plan.running()));
            plan.running().forEach(name -> disturbance.accept("restart " + name));
        }
        if (!plan.restarting().isEmpty() && !host.facts().served().isEmpty() && !run.dry()) {
            run.fleet()
                    .apply(
                            host,
                            Change.of(
                                    "keep the files that were running",
                                    Previous.keepEdited(plan.restarting().stream()
                                            .map(Service::name)
                                            .toList())));
        }
        plan.restarting().forEach(service -> run.watcher().forget(new Diagnosis.Suspect(host, service.name())));
        if (rolling.isEmpty() || plan.restarting().isEmpty()) {
            restart(step, plan, gate);
            return;
        }
        rolling.get().restarting(plan.restarting());
        String names = plan.restarting().stream().map(Service::name).collect(Collectors.joining(", "));
        run.fleet().whole("restart " + names + " on " + host.name(), () -> {
            try {
                restart(step, plan, gate);
            } catch (Failure failure) {
                fail.accept(failure);
                throw failure;
            }
        });
    }

    private void restart(Step.Run step, Restarts.Plan plan, TaskChanges.Gate gate) throws InterruptedException {
        Restarts restarts = new Restarts(host, step.services());
        for (Change change : plan.changes()) {
            changes.apply(change, gate);
        }
        if (run.dry()) {
            return;
        }
        for (Service service : restarts.services()) {
            run.waiter().await(task, host, service.ready());
            if (!step.keepDefinition()) {
                run.waiter().await(task, host, restarts.runsAsDescribed(service));
            }
            if (plan.restarting().contains(service)) {
                run.fleet().apply(host, restarts.stamp(service));
                run.ledger().stamped(host);
            }
            Optional.ofNullable(service.ready().diagnosis())
                    .ifPresent(diagnosis -> run.watcher().vouch(task, diagnosis));
        }
    }
}
