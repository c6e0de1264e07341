package provision.addons;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** Brings sets of objects into the cluster, and takes away those that are no longer wanted. */
public record ObjectSets(Site site, Machine host, Map<String, SetRecord> records) {

    /** The user's charts, then the user's manifests. */
    public static List<ObjectSet> ofUser(Site site) {
        return site.blueprint().all(ObjectSet.class).stream()
                .filter(set -> set.addOn() == null)
                .sorted(Comparator.comparing(ObjectSet::owner))
                .toList();
    }

    /** The sets that are wanted and were not rendered, as when {@code status} finds the cache empty. */
    public static List<Unrendered> unknown(Site site) {
        return site.blueprint().all(Unrendered.class).stream()
                .filter(part -> site.cluster().nodes().stream().anyMatch(node -> part.runsOn(site.cluster(), node)))
                .toList();
    }

    public static boolean allKnown(Site site) {
        return unknown(site).isEmpty();
    }

    /** The objects of every set, as they are applied. */
    public static List<Applied> resources(Site site) {
        return site.blueprint().all(ObjectSet.class).stream()
                .flatMap(set -> Stream.of(Wave.values()).flatMap(wave -> Wave.resources(set, wave.among(set)).stream()))
                .toList();
    }

    /** In a dry run too. */
    static Work report(Expectation findings) {
        return Work.NONE
                .inspect(any -> findings.judge().apply(Observations.NONE))
                .watch(findings);
    }

    SetRecord held(String name) {
        return records.getOrDefault(name, SetRecord.none(name));
    }

    /** Whether the cluster has ever been given the set. */
    public boolean has(String name) {
        return records.containsKey(name);
    }

    /**
     * All are applied before any is waited for, since one may need another.
     *
     * @param waiting false while there is no pod network
     */
    public Work apply(List<ObjectSet> sets, boolean waiting) {
        Workloads workloads = new Workloads(
                site,
                sets.stream()
                        .filter(any -> waiting)
                        .flatMap(set -> set.lasting().stream())
                        .toList());
        // An add-on's workloads need none of its custom resources. If its webhook does not start, this names the cause.
        boolean ours = sets.stream().allMatch(set -> set.addOn() != null);
        return noted(sets)
                .and(wave(Wave.DEFINITIONS, sets))
                .and(each(sets, set -> Hooks.run("pre", set, held(set.name()), site, host)))
                .and(wave(Wave.BUILT_IN, sets))
                .and(ours ? workloads.ready() : Work.NONE)
                .and(wave(Wave.CUSTOM, sets))
                .and(ours ? Work.NONE : workloads.steady())
                .and(each(sets, set -> Hooks.run("post", set, held(set.name()), site, host)))
                .and(each(
                        sets,
                        set -> new Pruning(site, host, held(set.name()).with(set.objects()), set.objects())
                                .work(new SetRecord(set.name(), set.digest(), set.delivered(), set.objects()))));
    }

    /** Without hooks and waits, and without the custom resources of our add-ons, which cannot run yet. */
    public Work applyEarly(List<ObjectSet> sets) {
        Set<String> later = site.blueprint().all(ObjectSet.class).stream()
                .filter(set -> set.addOn() != null)
                .flatMap(set -> Wave.DEFINITIONS.among(set).stream())
                .map(object -> object.object().at("/spec/group").asText())
                .collect(Collectors.toSet());
        return noted(sets)
                .and(wave(Wave.DEFINITIONS, sets))
                .and(wave(Wave.BUILT_IN, sets))
                .and(new Workloads(
                                site,
                                sets.stream()
                                        .flatMap(set -> networkPods(set).stream())
                                        .toList())
                        .ready())
                .and(each(
                        sets,
                        set -> Work.NONE.want(Wave.resources(
                                set,
                                Wave.CUSTOM.among(set).stream()
                                        .filter(object -> !later.contains(object.group()))
                                        .toList()))));
    }

    /** The workloads that look like a pod network, or like an operator that installs one. */
    public static List<Manifest> networkPods(ObjectSet set) {
        return set.lasting().stream()
                .filter(object ->
                        object.object().at("/spec/template/spec/hostNetwork").asBoolean())
                .filter(object -> object.kind().equals("Deployment")
                        ? object.name().contains("operator")
                        : object.object()
                                .at("/spec/template/spec/volumes")
                                .toString()
                                .contains("cni"))
                .toList();
    }

    /** The record comes first, so that a run which is killed leaves no object that nobody knows of. */
    private Work noted(List<ObjectSet> sets) {
        return each(sets, set -> held(set.name()).with(set.objects()).replacing(held(set.name()), host));
    }

    private static Work wave(Wave wave, List<ObjectSet> sets) {
        List<Applied> resources = sets.stream()
                .flatMap(set -> Wave.resources(set, wave.among(set)).stream())
                .toList();
        return resources.isEmpty() ? Work.NONE : Work.NONE.want(resources);
    }

    private static Work each(List<ObjectSet> sets, Function<ObjectSet, Work> work) {
        return sets.stream().map(work).reduce(Work.NONE, Work::and);
    }

    /** Whether it brings images that the cluster's nodes were not given with it before. */
    public boolean bringsImages(ObjectSet set) {
        return !held(set.name()).images().containsAll(set.delivered())
                || (!set.images().isEmpty() && !has(set.name()));
    }

    /** Of sets that were not rendered, the workloads that the cluster has recorded. */
    public Work watchUnknown() {
        return new Workloads(
                        site,
                        unknown(site).stream()
                                .flatMap(part -> held(part.name()).objects().stream())
                                .filter(object -> !Workloads.runsOnce(object))
                                .toList())
                .ready();
    }

    /** The recorded sets that are no longer wanted. Those of a playbook are left to a run with that playbook. */
    public List<String> departed() {
        Set<String> wanted = Stream.<Installable>concat(
                        site.blueprint().all(ObjectSet.class).stream(), unknown(site).stream())
                .map(Installable::name)
                .collect(Collectors.toSet());
        return records.keySet().stream()
                .filter(name -> !wanted.contains(name))
                .filter(name -> !name.startsWith(ManifestsStage.NAME + "-")
                        || name.equals(ManifestsStage.setOf(site.blueprint().playbook())))
                .toList();
    }

    public Work remove(String name) {
        SetRecord held = held(name);
        Optional<Script> script = AddOn.find(name)
                .filter(addOn -> addOn.file("remove.sh").isPresent())
                .map(addOn -> addOn.script("remove.sh", List.of())
                        .after(Script.of("reset-library", "remove")
                                .followedBy("rules-library")
                                .text()));
        if (script.isEmpty() || !allKnown(site)) {
            return new Pruning(site, host, held, List.of()).work(SetRecord.none(name));
        }
        // The record stays until every node is clean. Its pods must be gone first, or they would put their rules back.
        Probe<List<KubePod>> pods = Kubectl.get("/api/v1/pods?labelSelector=provision%2Fadd-on%3D" + name)
                .map(list ->
                        Documents.elements(list.path("items")).map(KubePod::new).toList());
        return new Pruning(site, host, held, List.of())
                .work(held)
                .expect(Expectation.on(
                                "the pods of " + name + " to end",
                                pods,
                                answer -> answer.is(List::isEmpty)
                                        ? List.of()
                                        : List.of(Finding.error(
                                                        "workload-not-ready",
                                                        "the pods of " + ObjectSet.title(name) + " do not end")
                                                .seen(answer.fold(
                                                        left -> left.stream()
                                                                .map(KubePod::summary)
                                                                .collect(Collectors.joining("\n")),
                                                        why -> why))
                                                .fix("bring their nodes back, or remove those from the cluster")))
                        .within(Duration.ofSeconds(90)))
                .act("take what " + name + " has left off the nodes", context -> {
                    for (Machine node : site.targeted()) {
                        context.apply(
                                node, Change.of("take what " + name + " has left off " + node.name(), script.get()));
                    }
                })
                .and(SetRecord.none(name).replacing(held, host));
    }
}
