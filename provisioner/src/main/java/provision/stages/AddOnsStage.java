package provision.stages;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import provision.addons.AddOn;
import provision.addons.DormantPolicies;
import provision.addons.ObjectSet;
import provision.addons.ObjectSets;
import provision.addons.WithinLimit;
import provision.checks.FloatingAddress;
import provision.cluster.AddOnSettings;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Runs the add-ons, the pod network first if that is one, and removes what is no longer wanted. */
final class AddOnsStage {
    static final Stage STAGE = StageSpec.of(
                    "add-ons", "Runs the add-ons, and removes those that are switched off", Set.of(), AddOnsStage::work)
            .needing(Need.any("control-plane"), Need.any("network"), Need.ended("network"));

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private AddOnsStage() {}

    private static Work work(Site site, Machine host) {
        if (site.cluster().nodes().stream().noneMatch(Node::runsPods)) {
            return Work.skip("no host is a node");
        }
        List<ObjectSet> addOns = site.blueprint().all(ObjectSet.class).stream()
                .filter(set -> set.addOn() != null)
                .toList();
        return WithinLimit.work(
                        site,
                        host,
                        addOns.stream()
                                .map(ObjectSet::name)
                                .collect(Collectors.collectingAndThen(
                                        Collectors.joining(", "),
                                        names -> names.isEmpty()
                                                ? "look for objects to remove"
                                                : "run the add-ons " + names)),
                        limit -> {
                            Map<Boolean, List<ObjectSet>> isNetwork = addOns.stream()
                                    .collect(Collectors.partitioningBy(set ->
                                            Objects.requireNonNull(set.addOn()).isNetwork()));
                            List<ObjectSet> others = isNetwork.getOrDefault(false, List.of());
                            List<ObjectSet> users = ObjectSets.ofUser(site);
                            Work network = Work.NONE;
                            if (site.network().plugin().isAddOn()) {
                                network = limit.apply(isNetwork.getOrDefault(true, List.of()), true)
                                        .expect(nodesReady(site));
                            } else if (site.network().plugin() == Network.Plugin.NONE && !limit.podsCanRun()) {
                                if (users.stream()
                                        .allMatch(set ->
                                                ObjectSets.networkPods(set).isEmpty())) {
                                    return limit.removeDeparted()
                                            .and(
                                                    others.isEmpty()
                                                            ? Work.NONE
                                                            : Work.skip("there is no pod network yet"));
                                }
                                network = limit.sets().applyEarly(users).expect(nodesReady(site));
                            }
                            return network.and(limit.removeDeparted())
                                    .and(rest(site, limit, others))
                                    .and(limit.sets().watchUnknown());
                        })
                .and(FloatingAddress.heldOnce(site));
    }

    /** A cluster that was restored onto new hosts looks new, and may hold policies that were never enforced. */
    private static Work rest(Site site, WithinLimit limit, List<ObjectSet> sets) {
        Work failing = Work.NONE.watch(DormantPolicies.none(site, Severity.ERROR));
        if (!site.cluster().hasEnforcer()) {
            return limit.apply(sets, true).and(site.network().plugin().isAddOn() ? Work.NONE : failing);
        }
        if (site.cluster().origin(AddOnSettings.ENFORCEMENT) != null
                || limit.sets().has(AddOn.ENFORCER)) {
            return limit.apply(sets, true);
        }
        return Work.NONE.then(
                "run the add-ons",
                DormantPolicies.POLICIES,
                seen -> seen.known(DormantPolicies.POLICIES, "the network policies")
                                .orElse(List.of())
                                .isEmpty()
                        ? limit.apply(sets, true)
                        : limit.apply(
                                        sets.stream()
                                                .filter(set -> !set.name().equals(AddOn.ENFORCER))
                                                .toList(),
                                        true)
                                .require(DormantPolicies.none(site, Severity.WARNING))
                                .and(failing));
    }

    private static Expectation nodesReady(Site site) {
        Set<String> names =
                site.targeted().stream().map(host -> host.node().nodeName()).collect(Collectors.toSet());
        return Expectation.on(
                        "the nodes to be Ready",
                        Kubectl.nodes(),
                        answer -> answer.fold(
                                nodes -> nodes.stream()
                                        .filter(node -> names.contains(node.name()))
                                        .flatMap(node ->
                                                node.notReady().map(why -> notReady(node.name() + ": " + why)).stream())
                                        .toList(),
                                why -> List.of(notReady(why))))
                .within(PATIENCE);
    }

    private static Finding notReady(String why) {
        return Finding.error("node-not-ready", "a node does not turn Ready")
                .seen(why)
                .fix("read the log of the pod network's pod on that node, and then the kubelet's");
    }
}
