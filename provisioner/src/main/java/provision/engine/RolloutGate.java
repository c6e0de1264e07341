package provision.engine;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Previous;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Rollout;
import provision.plan.Service;

/** A serving host's part in a rolling change: what must hold before some of its services are touched. */
final class RolloutGate implements TaskChanges.Gate {
    private final Run run;
    private final Task task;
    private final Machine host;
    private final Rollout rollout;
    private final List<Service> services;
    private boolean open;

    RolloutGate(Run run, Task task, Machine host, Rollout rollout, List<Service> services) {
        this.run = run;
        this.task = task;
        this.host = host;
        this.rollout = rollout;
        this.services = services;
    }

    /** Comes before every change, and lets the first one pass only if the cluster can spare the host. */
    @Override
    public void enter() throws InterruptedException {
        if (open) {
            return;
        }
        earlierHostsHold();
        if (services.stream().anyMatch(service -> gate(service).isPresent())) {
            rollout.handOver().perform(new TaskActionContext(run, task));
            run.waiter().await(task, host, rollout.gate());
        }
        open = true;
    }

    /** Enters, unless the gate stays shut and the rollout lets that pass with a warning. */
    boolean putsOff() throws InterruptedException {
        try {
            enter();
            return false;
        } catch (Failure shut) {
            run.reporter()
                    .found(
                            task,
                            List.of(rollout.putOff()
                                    .apply(shut.findings().get(0))
                                    .orElseThrow(() -> shut)));
            return true;
        }
    }

    private Optional<Expectation> gate(Service service) {
        return service.name().equals(rollout.service()) ? Optional.of(rollout.gate()) : Optional.empty();
    }

    /** Notes what can be taken back. Nothing can where the host is unwell already: its old files may be the cause. */
    void restarting(List<Service> restarting) {
        List<Probe<Previous>> kept = restarting.stream()
                .map(service -> Previous.probe(service.name(), 0))
                .toList();
        Observations seen = run.fleet()
                .observe(
                        host,
                        Stream.<Probe<?>>concat(kept.stream(), rollout.healthy().probes().stream())
                                .toList());
        if (rollout.healthy().judge().apply(seen).stream().noneMatch(Finding::blocks)) {
            run.ledger()
                    .add(
                            task,
                            restarting.stream()
                                    .filter(service -> seen.known(
                                                    Previous.probe(service.name(), 0), "the previous files")
                                            .filter(files -> !files.outlived())
                                            .isPresent())
                                    .map(service -> new RollbackLedger.Restart(service, gate(service)))
                                    .toList());
        }
    }

    /** A service can pass its check and die a moment later, and the same change must then go no further. */
    private void earlierHostsHold() {
        for (ServiceWatcher.Charge charge : run.watcher().charges()) {
            Task other = charge.task();
            if (!other.stage().equals(task.stage())
                    || other.equals(task)
                    || !run.ledger().tasks().contains(other)) {
                continue;
            }
            Diagnosis.Suspect subject = charge.diagnosis().subject();
            Probe<ServiceState> state = ServiceWatcher.state(subject);
            if (run.watcher().died(subject, run.fleet().ask(subject.host(), state))) {
                throw new Failure(run.watcher().explain(charge.diagnosis(), List.of()).stream()
                        .map(finding -> finding.host() == null ? finding.on(other.host()) : finding)
                        .toList());
            }
        }
    }
}
