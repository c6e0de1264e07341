package provision.engine;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Diagnosis;

/** A service can pass its checks and die a moment later. That fails its stage after all, so `retry` finds it. */
record LastLook(Run run) {
    /** The tasks that had not failed, and whose services are no longer the processes that passed. */
    Set<Task> died(Map<Task, Result> results, Parallel parallel) throws InterruptedException {
        Map<String, List<ServiceWatcher.Charge>> byHost = run.watcher().charges().stream()
                .filter(charge -> results.get(charge.task()) != Result.FAILED)
                .collect(Collectors.groupingBy(
                        charge -> subject(charge).host().name(), LinkedHashMap::new, Collectors.toList()));
        return parallel.map(byHost.keySet(), host -> died(byHost.getOrDefault(host, List.of()))).values().stream()
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
    }

    private Set<Task> died(List<ServiceWatcher.Charge> charges) {
        Set<Task> died = new HashSet<>();
        Observations seen;
        try {
            seen = run.fleet()
                    .observe(
                            subject(charges.get(0)).host(),
                            charges.stream()
                                    .map(charge -> ServiceWatcher.state(subject(charge)))
                                    .toList());
        } catch (Failure lost) {
            charges.forEach(charge -> died.add(fail(charge, lost.findings())));
            return died;
        }
        for (ServiceWatcher.Charge charge : charges) {
            if (run.watcher()
                    .failed(
                            charge.task(),
                            charge.diagnosis(),
                            seen.get(ServiceWatcher.state(subject(charge))),
                            run.reporter())) {
                died.add(fail(charge, run.watcher().explain(charge.diagnosis(), List.of())));
            }
        }
        return died;
    }

    private Task fail(ServiceWatcher.Charge charge, List<Finding> findings) {
        Task task = charge.task();
        String reason = subject(charge).service() + " did not stay up";
        run.reporter().failed(task, findings);
        run.reporter().emit(new Event.Finished(task.stage(), task.host(), Result.FAILED, Duration.ZERO, reason));
        return task;
    }

    private static Diagnosis.Suspect subject(ServiceWatcher.Charge charge) {
        return charge.diagnosis().subject();
    }
}
