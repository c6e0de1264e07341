package provision.addons;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** A chart's hooks. They run when it is installed or has changed, in the order of their weights, each made anew. */
final class Hooks {
    private Hooks() {}

    /** @param moment "pre" or "post" */
    static Work run(String moment, ObjectSet set, SetRecord held, Site site, Machine host) {
        String event = moment + (held.digest().isEmpty() ? "-install" : "-upgrade");
        List<Manifest> due = Wave.inOrder(set.objects()).stream()
                .filter(object -> object.hooks().contains(event))
                .sorted(Comparator.comparingInt(object -> TextNode.valueOf(object.annotation("helm.sh/hook-weight"))
                        .asInt()))
                .toList();
        if (due.isEmpty() || held.digest().equals(set.digest())) {
            return Work.NONE;
        }
        Finding pending = Finding.error("drift", "the " + event + " hooks of " + set.title() + " have not passed")
                .seen(due.stream().map(Manifest::title).collect(Collectors.joining(", ")))
                .from(due.get(0).origin())
                .fix("`up` runs them, and says why if one fails");
        return Work.NONE
                .watch(Expectation.finding("the hooks", List.of(pending)))
                .act("run the " + event + " hooks of " + set.title(), context -> {
                    for (Manifest hook : due) {
                        // Helm would also delete a Secret or a claim first. Applied over the old one, it keeps its
                        // data.
                        if (Workloads.runsOnce(hook)) {
                            context.apply(host, deletion(hook));
                        }
                        context.converge(host, new Applied(set.title(), List.of(hook), set.owner()));
                        if (Workloads.runsOnce(hook)) {
                            context.await(host, new Workloads(site, List.of(hook)).finished());
                        }
                    }
                    for (Manifest hook : due) {
                        if (hook.annotation("helm.sh/hook-delete-policy").contains("hook-succeeded")
                                && Wave.of(hook) != Wave.DEFINITIONS) {
                            context.apply(host, deletion(hook));
                        }
                    }
                });
    }

    private static Change deletion(Manifest hook) {
        return Change.of(
                        "remove the hook " + hook.title(),
                        Script.of("kubectl", "delete", "--ignore-not-found", "--filename=-"))
                .reading(Documents.json(hook.reference()))
                .viaApi();
    }
}
