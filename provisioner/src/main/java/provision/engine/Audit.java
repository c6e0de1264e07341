package provision.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.HostRecord;
import provision.host.Probe;
import provision.kube.Kubectl;
import provision.plan.Machine;

/** Compares a live cluster with its description and runs the after-checks, changing nothing. */
record Audit(Run run, Graph graph, Parallel parallel) {
    /** Whether the cluster is healthy and as described. Stages go in order, so that first causes are reported first. */
    boolean passes() throws InterruptedException {
        boolean apiAnswers = apiAnswers();
        Set<Result> results = EnumSet.noneOf(Result.class);
        for (Machine host : run.site().targeted()) {
            if (host.record().isEmpty()) {
                results.add(Result.FAILED);
                run.reporter().failed(new Task("prepare", host.name()), List.of(notSetUp()));
            }
        }
        for (String stage : graph.stageNames()) {
            List<Task> tasks = graph.selected().stream()
                    .filter(task -> task.stage().equals(stage) && setUp(task))
                    .toList();
            results.addAll(parallel.map(
                            tasks, task -> new TaskAudit(run, task, graph.stage(task), apiAnswers).execute())
                    .values());
        }
        if (results.contains(Result.BLOCKED) && !results.contains(Result.FAILED)) {
            run.reporter().failed(new Task("control-plane", null), List.of(noApi()));
        }
        return !results.contains(Result.FAILED) && !results.contains(Result.BLOCKED);
    }

    private boolean setUp(Task task) {
        Machine host = task.host() == null
                ? run.fleet().apiHost()
                : run.site().machines().get(task.host());
        return host != null && host.record().isPresent();
    }

    private Observation<JsonNode> askApi() {
        // An object, because the version is served without etcd.
        Probe<JsonNode> probe = Kubectl.get("/api/v1/namespaces/kube-system");
        return run.fleet().observe(run.fleet().apiHost(), List.of(probe)).get(probe);
    }

    private boolean apiAnswers() {
        return !askApi().isUnknown();
    }

    private static Finding notSetUp() {
        return Finding.error("drift", "the host is in the inventory, but not in the cluster")
                .seen(HostRecord.PATH + " does not exist")
                .fix("`up` sets it up")
                .then("provision up");
    }

    private Finding noApi() {
        return Finding.error("service-unhealthy", "no apiserver answers")
                .seen(askApi().reason())
                .fix("look at the control-plane and etcd hosts too")
                .then("provision status --limit all");
    }
}
