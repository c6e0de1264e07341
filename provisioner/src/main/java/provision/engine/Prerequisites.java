package provision.engine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.Work;
import provision.ssh.ShellWords;

/** Before a partial run, asks the hosts whether the stages that it leaves out and builds on have been done. */
final class Prerequisites {
    private final Site site;
    private final Fleet fleet;
    private final Graph graph;
    private final Map<Task, Optional<String>> lacks = new ConcurrentHashMap<>();
    private final Map<Task, Set<Task>> gapsOf = new ConcurrentHashMap<>();

    Prerequisites(Site site, Fleet fleet, Graph graph) {
        this.site = site;
        this.fleet = fleet;
        this.graph = graph;
    }

    List<Finding> check(Parallel parallel) throws InterruptedException {
        Map<Task, Set<Task>> gaps = parallel.map(graph.selected(), this::unmet);
        Map<String, Set<Task>> byStage = new LinkedHashMap<>();
        gaps.forEach((task, unmet) -> byStage.computeIfAbsent(task.stage(), stage -> new LinkedHashSet<>())
                .addAll(unmet));
        List<Finding> findings = new ArrayList<>();
        Set<Task> reported = new HashSet<>();
        byStage.forEach((stage, unmet) -> {
            if (reported.addAll(unmet)) {
                findings.add(finding(stage, unmet));
            }
        });
        return findings;
    }

    /** Where a stage has not been done, with what shows that on the first such host. */
    private String evidence(String stage, Set<Task> unmet) {
        List<Task> tasks =
                unmet.stream().filter(task -> task.stage().equals(stage)).toList();
        String hosts = tasks.stream().map(Task::host).filter(Objects::nonNull).collect(Collectors.joining(", "));
        return stage + (hosts.isEmpty() ? "" : " on " + hosts) + ": "
                + lack(tasks.get(0)).orElse("");
    }

    private Set<Task> unmet(Task task) {
        Set<Task> known = gapsOf.get(task);
        if (known != null) {
            return known;
        }
        Set<Task> unmet = new LinkedHashSet<>();
        for (Need need : graph.stage(task).needs()) {
            List<Task> providers = graph.providers(task, need).stream()
                    .filter(provider -> matters(need, provider))
                    .toList();
            // Outside this run one provider is enough: a member that is down must not stop work on the others.
            if (need.scope() == Need.Scope.ENDED
                    || providers.stream().anyMatch(graph.selected()::contains)
                    || providers.stream().anyMatch(provider -> lack(provider).isEmpty())) {
                continue;
            }
            providers.stream().findFirst().ifPresent(provider -> {
                unmet.addAll(unmet(provider));
                unmet.add(provider);
            });
        }
        gapsOf.put(task, unmet);
        return unmet;
    }

    /** The playbook's order says nothing about hosts outside the limit. */
    private boolean matters(Need need, Task provider) {
        return need.scope() != Need.Scope.LISTED
                || provider.host() == null
                || site.targets().contains(provider.host());
    }

    private Optional<String> lack(Task task) {
        Optional<String> known = lacks.get(task);
        if (known != null) {
            return known;
        }
        Machine host = task.host() == null ? fleet.apiHost() : site.machines().get(task.host());
        Optional<String> lack;
        try {
            lack = host == null
                    ? Optional.of("the host was not reached")
                    : lack(host, graph.stage(task).describe(site, host));
        } catch (Failure failure) {
            lack = Optional.of(failure.findings().get(0).message());
        }
        lacks.put(task, lack);
        return lack;
    }

    private Optional<String> lack(Machine host, Work work) {
        for (Step step : work.steps()) {
            Optional<String> lack = Optional.empty();
            if (step instanceof Step.Converge converge) {
                Observations seen = fleet.observe(
                        host,
                        converge.resources().stream()
                                .flatMap(resource -> resource.probes().stream())
                                .toList());
                lack = converge.resources().stream()
                        .filter(resource -> resource.compare(seen).stream().anyMatch(Change::creates))
                        .map(resource -> resource.name() + " is missing")
                        .findFirst();
            } else if (step instanceof Step.Run run) {
                lack = run.services().stream()
                        .filter(service -> !running(host, service))
                        .map(service -> service.name() + " is not running")
                        .findFirst();

            } else if (step instanceof Step.Then then) {
                lack = lack(host, then.next().apply(fleet.observe(host, then.probes())));
            }
            if (lack.isPresent()) {
                return lack;
            }
        }
        return Optional.empty();
    }

    private boolean running(Machine host, Service service) {
        Probe<ServiceState> state = host.init().state(service.name());
        return fleet.ask(host, state).is(ServiceState::running);
    }

    private Finding finding(String stage, Set<Task> unmet) {
        List<String> stages = graph.stageNames().stream()
                .filter(name -> unmet.stream().anyMatch(other -> other.stage().equals(name)))
                .toList();
        List<String> outside = unmet.stream()
                .map(Task::host)
                .filter(host -> host != null && !site.targets().contains(host))
                .distinct()
                .toList();
        Finding finding = Finding.error(
                        "stage-order",
                        stages.equals(List.of(stage))
                                ? "stage " + stage + " must run on other hosts first"
                                : "stage " + stage + " needs " + String.join(", ", stages) + " first")
                .seen(stages.stream().map(name -> evidence(name, unmet)).collect(Collectors.joining("\n")));
        return finding.fix(
                        outside.isEmpty()
                                ? "run those stages too, or all of `up`, which leaves alone what is already done"
                                : "add " + String.join(", ", outside) + " to --limit, and run those stages too")
                .then(
                        outside.isEmpty()
                                ? "provision up"
                                : "provision up --limit "
                                        + ShellWords.quote(Stream.concat(outside.stream(), site.targets().stream())
                                                .collect(Collectors.joining(","))));
    }
}
