package provision.addons;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import provision.cluster.Node;
import provision.components.network.NetworkHealth;
import provision.diagnostic.Finding;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** Holds back what would concern nodes that this run cannot prepare, since they are outside {@code --limit} or away. */
public record WithinLimit(ObjectSets sets, List<KubeNode> nodes) {
    public static Work work(Site site, Machine host, String description, Function<WithinLimit, Work> next) {
        return Work.NONE.then(
                description,
                List.of(SetRecord.ALL, Kubectl.nodes()),
                seen -> next.apply(new WithinLimit(
                        new ObjectSets(
                                site,
                                host,
                                seen.known(SetRecord.ALL, "the records of applied objects")
                                        .orElse(Map.of())),
                        seen.known(Kubectl.nodes(), "the nodes").orElse(List.of()))));
    }

    /** False until some node has a pod network. */
    public boolean podsCanRun() {
        return NetworkHealth.anyHasNetwork(nodes);
    }

    private List<String> unprepared() {
        Site site = sets.site();
        return site.cluster().nodes().stream()
                .filter(node -> !site.targets().contains(node.name()))
                .filter(node -> nodes.stream().anyMatch(live -> live.name().equals(node.nodeName())))
                .map(Node::name)
                .toList();
    }

    public Work apply(List<ObjectSet> wanted, boolean waiting) {
        List<ObjectSet> waits = wanted.stream()
                .filter(set -> !unprepared().isEmpty() && sets.bringsImages(set))
                .toList();
        return postponed(waits.stream().map(ObjectSet::name).toList())
                .and(sets.apply(
                        wanted.stream().filter(set -> !waits.contains(set)).toList(), waiting));
    }

    public Work removeDeparted() {
        List<String> misspelt = sets.site().cluster().addOns().misspelt();
        if (!misspelt.isEmpty() && !sets.departed().isEmpty()) {
            return ObjectSets.report(
                    Expectation.finding(
                            "the inventory's spelling",
                            List.of(
                                    Finding.error(
                                                    "removal-misspelt",
                                                    "a misspelt variable may be why objects are no longer wanted, so none was removed")
                                            .seen(String.join(", ", misspelt) + " is not known; it would remove "
                                                    + sets.departed().stream()
                                                            .map(ObjectSet::title)
                                                            .collect(Collectors.joining(", ")))
                                            .fix(
                                                    "correct the name; if the removal is meant, also set the right one, to false or to an empty list"))));
        }
        return unprepared().isEmpty()
                ? sets.departed().stream().map(sets::remove).reduce(Work.NONE, Work::and)
                : postponed(sets.departed());
    }

    private Work postponed(List<String> names) {
        return names.isEmpty()
                ? Work.NONE
                : ObjectSets.report(Expectation.finding(
                        "the nodes outside --limit",
                        List.of(Finding.warning(
                                        "add-on-postponed",
                                        "changes that concern every node wait for a run without --limit")
                                .seen(names.stream().map(ObjectSet::title).collect(Collectors.joining(", "))
                                        + "; outside the limit: " + String.join(", ", unprepared()))
                                .fix("run `up` without --limit"))));
    }
}
