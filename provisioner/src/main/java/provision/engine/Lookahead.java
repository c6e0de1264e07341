package provision.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Machine;
import provision.plan.Rollout;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Up;
import provision.plan.Work;

/**
 * Where a cluster is settled, asks at once what its stages would ask one by one, so that a run with nothing to do takes
 * a few round trips. It judges nothing: the stages still make every check, on the answers that the fleet recalls.
 */
final class Lookahead {
    private final Fleet fleet;
    private final @Nullable ProbeCache recall;

    private Lookahead(Fleet fleet, @Nullable ProbeCache recall) {
        this.fleet = fleet;
        this.recall = recall;
    }

    /** Comes before preflight, whose answers the stages can use too. */
    static Lookahead begin(Request request, Site site, Fleet fleet) {
        boolean promising = request.procedure().equals(Up.PROCEDURE)
                && Set.of(Request.Mode.DRY_RUN, Request.Mode.APPLY).contains(request.mode())
                && site.targeted().stream().allMatch(host -> host.facts().verified());
        return new Lookahead(fleet, promising ? fleet.beginRecall() : null);
    }

    /** Whatever fails here is left for the stage that meets it. */
    void run(Site site, Graph graph, Parallel parallel) throws InterruptedException {
        if (recall == null) {
            return;
        }
        try {
            // Many questions to a daemon that is unwell would each wait out their limit.
            if (parallel.map(graph.selected(), task -> isWell(site, graph.stage(task), hostOf(site, task)))
                    .containsValue(false)) {
                fleet.endRecall();
                return;
            }
            Questions questions = new Questions();
            for (Task task : graph.selected()) {
                Machine host = hostOf(site, task);
                gather(questions, recall, host, graph.stage(task).describe(site, host));
            }
            List<Errand> errands = questions.errands(fleet.apiHost());
            parallel.map(
                    IntStream.range(0, errands.size()).boxed().toList(),
                    at -> fleet.recall(errands.get(at).host(), errands.get(at).probes()));
        } catch (Failure failure) {
            fleet.endRecall();
        }
    }

    private Machine hostOf(Site site, Task task) {
        return task.host() == null
                ? fleet.apiHost()
                : Objects.requireNonNull(site.machines().get(task.host()));
    }

    private boolean isWell(Site site, Stage stage, Machine host) {
        return stage.rollout(site, host)
                .map(Rollout::healthy)
                .map(healthy -> healthy.judge().apply(fleet.recall(host, healthy.probes())).stream()
                        .noneMatch(Finding::blocks))
                .orElse(true);
    }

    private static void gather(Questions questions, ProbeCache recall, Machine host, Work work) {
        for (Step step : work.steps()) {
            if (step instanceof Step.Converge converge) {
                converge.resources().forEach(resource -> questions.add(host, resource.probes()));
            } else if (step instanceof Step.Run run) {
                questions.add(host, new Restarts(host, run.services()).probes());
                for (Service service : run.services()) {
                    service.resources(host).forEach(file -> questions.add(host, file.probes()));
                    questions.add(host, Waiter.probes(service.ready(), Duration.ZERO));
                }
            } else if (step instanceof Step.Expect expect && expect.when() == Step.When.ALWAYS) {
                questions.add(
                        Objects.requireNonNullElse(expect.host(), host),
                        Waiter.probes(expect.expectation(), Duration.ZERO));
            } else if (step instanceof Step.Then then) {
                questions.add(host, then.probes());
                recall.known(host, then.probes())
                        .ifPresent(seen ->
                                gather(questions, recall, host, then.next().apply(seen)));
            } else if (step instanceof Step.Afterwards afterwards) {
                gather(questions, recall, host, afterwards.work());
            } else if (step instanceof Step.Inspect || step instanceof Step.Trial) {
                questions.add(host, List.of(HostRecord.verified()));
            }
        }
    }

    /** One round trip. */
    private record Errand(Machine host, List<Probe<?>> probes) {}

    /** Each distinct question once, by who answers it. */
    private static final class Questions {
        /** Each starts a kubectl, so a host with a few cores answers them sooner side by side. */
        private static final int API_SESSIONS = 2;

        private final Map<Machine, Map<Script, Probe<?>>> local = new LinkedHashMap<>();
        private final Map<Script, Probe<?>> api = new LinkedHashMap<>();

        void add(Machine host, List<? extends Probe<?>> probes) {
            for (Probe<?> probe : probes) {
                Probe.Wide wide = probe.wide();
                Probe<?> asked = wide == null ? probe : wide.probe();
                (asked.onApi() ? api : local.computeIfAbsent(host, key -> new LinkedHashMap<>()))
                        .putIfAbsent(asked.script(), asked);
            }
        }

        List<Errand> errands(Machine apiHost) {
            List<Errand> errands = new ArrayList<>();
            List<Probe<?>> forApi = List.copyOf(api.values());
            int share = forApi.size() / API_SESSIONS + 1;
            for (int from = 0; from < forApi.size(); from += share) {
                errands.add(new Errand(apiHost, forApi.subList(from, Math.min(forApi.size(), from + share))));
            }
            local.forEach((host, probes) -> errands.add(new Errand(host, List.copyOf(probes.values()))));
            return errands;
        }
    }
}
