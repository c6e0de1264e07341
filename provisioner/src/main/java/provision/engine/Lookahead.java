package provision.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Rollout;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.TextFile;
import provision.plan.Work;

/**
 * Where a cluster is settled, asks at once what its stages would ask one by one, so that a run with nothing to do takes
 * a few round trips. It judges nothing: the stages still make every check, on the answers that the fleet recalls.
 */
final class Lookahead {
    private static final int SESSIONS_PER_HOST = 3;
    private static final int PROBES_PER_SESSION = 60;

    private final Site site;
    private final Fleet fleet;
    private final Graph graph;
    private final Map<String, Map<Script, Probe<?>>> local = new LinkedHashMap<>();
    private final Map<Script, Probe<?>> api = new LinkedHashMap<>();
    private final Map<Script, Probe.Wide> wide = new LinkedHashMap<>();

    /** Not a record: it is a key only by identity. */
    private static final class Errand {
        private final Machine host;
        private final List<Probe<?>> probes;

        Errand(Machine host, List<Probe<?>> probes) {
            this.host = host;
            this.probes = probes;
        }
    }

    Lookahead(Site site, Fleet fleet, Graph graph) {
        this.site = site;
        this.fleet = fleet;
        this.graph = graph;
    }

    /** Whatever fails here is left for the stage that meets it. */
    void run(Parallel parallel) throws InterruptedException {
        if (site.targeted().stream().anyMatch(host -> host.record().isEmpty())) {
            return;
        }
        Recall recall = fleet.beginRecall();
        try {
            if (parallel.map(site.targeted(), this::settled).containsValue(false)) {
                fleet.endRecall();
                return;
            }
            for (Task task : graph.selected()) {
                Machine host = hostOf(task);
                gather(host, graph.stage(task).describe(site, host));
            }
            List<Errand> errands = new ArrayList<>();
            if (!api.isEmpty()) {
                errands.addAll(errands(fleet.apiHost(), api, SESSIONS_PER_HOST));
            }
            local.forEach((host, probes) -> errands.addAll(errands(
                    Objects.requireNonNull(site.machines().get(host)),
                    probes,
                    1 + probes.size() / PROBES_PER_SESSION)));
            parallel.map(errands, errand -> fleet.recall(errand.host, errand.probes));
            wide.values().forEach(question -> recall.spread(fleet.apiHost(), question));
        } catch (Failure failure) {
            fleet.endRecall();
        }
    }

    private Machine hostOf(Task task) {
        return task.host() == null
                ? fleet.apiHost()
                : Objects.requireNonNull(site.machines().get(task.host()));
    }

    /** Many questions to a daemon that is unwell would each wait out their limit. */
    private boolean settled(Machine host) {
        List<Rollout> rollouts = graph.selected().stream()
                .filter(task -> host.name().equals(task.host()))
                .flatMap(task -> graph.stage(task).rollout(site, host).stream())
                .toList();
        List<Probe<?>> probes = new ArrayList<>(List.of(HostRecord.verified()));
        for (Rollout rollout : rollouts) {
            probes.add(host.init().state(rollout.service()));
            probes.addAll(rollout.healthy().probes());
        }
        Observations seen = fleet.recall(host, probes);
        return seen.get(HostRecord.verified()).value().isPresent()
                && rollouts.stream()
                        .flatMap(rollout -> rollout.healthy().judge().apply(seen).stream())
                        .noneMatch(Finding::blocks);
    }

    private static List<Errand> errands(Machine host, Map<Script, Probe<?>> probes, int wanted) {
        List<Probe<?>> all = List.copyOf(probes.values());
        int count = Math.min(Math.min(wanted, SESSIONS_PER_HOST), all.size());
        return IntStream.range(0, count)
                .mapToObj(turn -> new Errand(
                        host,
                        IntStream.iterate(turn, at -> at < all.size(), at -> at + count)
                                .<Probe<?>>mapToObj(all::get)
                                .toList()))
                .toList();
    }

    private void gather(Machine host, Work work) {
        for (Step step : work.steps()) {
            if (step instanceof Step.Converge converge) {
                converge.resources().stream().map(Resource::probes).forEach(probes -> note(host, probes));
            } else if (step instanceof Step.Run run) {
                note(host, new Restarts(host, run.services()).probes());
                for (Service service : run.services()) {
                    note(host, TextFile.definition(host.init(), service.spec()).probes());
                    note(host, service.ready());
                }
            } else if (step instanceof Step.Expect expect) {
                note(Objects.requireNonNullElse(expect.host(), host), expect.expectation());
            } else if (step instanceof Step.Then then) {
                note(host, then.probes());
            }
        }
    }

    private void note(Machine host, Expectation expectation) {
        note(host, expectation.probes());
        note(
                host,
                Stream.ofNullable(expectation.diagnosis())
                        .map(Diagnosis::subject)
                        .map(Vigil::state)
                        .toList());
    }

    private void note(Machine host, List<? extends Probe<?>> probes) {
        for (Probe<?> probe : probes) {
            Probe.Wide whole = probe.wide();
            if (!probe.onApi()) {
                local.computeIfAbsent(host.name(), name -> new LinkedHashMap<>())
                        .putIfAbsent(probe.script(), probe);
            } else if (whole == null) {
                api.putIfAbsent(probe.script(), probe);
            } else {
                wide.putIfAbsent(whole.probe().script(), whole);
                api.putIfAbsent(whole.probe().script(), whole.probe());
            }
        }
    }
}
