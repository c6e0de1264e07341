package provision.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.plan.Machine;
import provision.plan.Rollout;
import provision.plan.Site;

/** Orders rolling changes: members that are down start together, then those that serve go one at a time. */
record RolloutOrder(Site site, Fleet fleet, Graph graph) {
    /** For each serving member's task, the tasks that must pass before it. */
    Map<Task, List<Task>> observe(Parallel parallel) throws InterruptedException {
        Map<Task, Standing> standings = parallel.map(graph.selected(), this::standing);
        Map<Task, List<Task>> turns = new HashMap<>();
        for (String stage : graph.stageNames()) {
            List<Task> order = graph.selected().stream()
                    .filter(task -> task.stage().equals(stage))
                    .sorted(Comparator.comparing(task -> standings.getOrDefault(task, Standing.DOWN)))
                    .toList();
            for (int i = 0; i < order.size(); i++) {
                if (standings.get(order.get(i)) != Standing.DOWN) {
                    turns.put(order.get(i), order.subList(0, i));
                }
            }
        }
        return turns;
    }

    private enum Standing {
        DOWN,
        /** It runs and has served before, so one bad answer is not taken as leave to restart it with the others. */
        AILING,
        SERVING
    }

    private Standing standing(Task task) {
        Machine host = task.host() == null ? null : site.machines().get(task.host());
        if (host == null || host.record().isEmpty()) {
            return Standing.DOWN;
        }
        return graph.stage(task)
                .rollout(site, host)
                .map(rollout -> standing(host, rollout))
                .orElse(Standing.DOWN);
    }

    private Standing standing(Machine host, Rollout rollout) {
        Probe<ServiceState> state = host.init().state(rollout.service());

        List<Probe<?>> probes = new ArrayList<>(List.of(state));
        probes.addAll(rollout.healthy().probes());
        Observations seen = fleet.recall(host, probes);
        if (seen.known(state, rollout.service()).filter(ServiceState::running).isEmpty()) {
            return Standing.DOWN;
        }
        if (rollout.healthy().judge().apply(seen).stream().noneMatch(Finding::blocks)) {
            return Standing.SERVING;
        }
        return host.facts().served().contains(rollout.service()) ? Standing.AILING : Standing.DOWN;
    }
}
