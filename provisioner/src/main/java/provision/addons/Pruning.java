package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Work;

/** Removes the objects of a record that no set describes any more. */
record Pruning(Site site, Machine host, SetRecord held, List<Manifest> described) {
    /** Deleting one of these would take the user's data or other objects with it. */
    private static final Set<String> NEVER =
            Set.of("Namespace", "CustomResourceDefinition", "PersistentVolumeClaim", "PersistentVolume");

    /** @param next the record without them */
    Work work(SetRecord next) {
        Set<String> own = described.stream().map(Manifest::identity).collect(Collectors.toSet());
        List<Manifest> gone = held.objects().stream()
                .filter(object -> !own.contains(object.identity()))
                .toList();
        if (gone.isEmpty()) {
            return next.replacing(held, host);
        }
        if (!ObjectSets.allKnown(site)) {
            return next.with(gone).replacing(held, host);
        }
        List<List<Manifest>> batches = Wave.batches(gone, true);
        return Work.NONE.then(
                "prune " + ObjectSet.title(held.name()),
                batches.stream().<Probe<?>>map(Applied::live).toList(),
                seen -> {
                    List<JsonNode> live = batches.stream()
                            .flatMap(batch -> seen.known(Applied.live(batch), "objects that were applied").stream())
                            .flatMap(List::stream)
                            .filter(this::isOrphan)
                            .toList();
                    List<Manifest> orphans = Wave.inOrder(gone).stream()
                            .filter(object -> live.stream().anyMatch(object::is))
                            .toList();
                    List<Manifest> kept = orphans.stream()
                            .filter(object -> NEVER.contains(object.kind())
                                    || live.stream().anyMatch(each -> object.is(each) && isKept(each)))
                            .toList();
                    List<Manifest> going = new ArrayList<>(orphans);
                    going.removeAll(kept);
                    // A custom resource goes while its controller and its webhook still run.
                    Collections.reverse(going);
                    return Work.NONE
                            .want(going.isEmpty() ? List.of() : List.of(removal(going)))
                            .and(left(kept))
                            .and(next.replacing(held, host));
                });
    }

    /** One that someone else has made anew under the same name lacks our digest. */
    private boolean isOrphan(JsonNode live) {
        return Manifest.isSigned(live)
                && !live.path("metadata").has("deletionTimestamp")
                && site.blueprint().all(ObjectSet.class).stream()
                        .flatMap(set -> set.objects().stream())
                        .noneMatch(object -> object.is(live));
    }

    private static boolean isKept(JsonNode live) {
        return new Manifest(live, null).annotation("helm.sh/resource-policy").equals("keep");
    }

    private Resource removal(List<Manifest> going) {
        Change change = Change.of(
                        going.stream().map(Manifest::title).collect(Collectors.joining(", ", "remove ", "")),
                        Script.of("kubectl", "delete", "--ignore-not-found", "--wait=false", "--filename=-"))
                .because("no longer in " + (described.isEmpty() ? "the inventory" : ObjectSet.title(held.name())))
                .reading(Applied.list(going.stream().map(Manifest::reference).toList()))
                .viaApi();
        return Resource.of("what is left of " + ObjectSet.title(held.name()), SetRecord.ALL, any -> List.of(change));
    }

    private Work left(List<Manifest> kept) {
        if (kept.isEmpty()) {
            return Work.NONE;
        }
        Expectation remark = Expectation.finding(
                "what is never pruned",
                List.of(Finding.info(
                                "objects-kept",
                                "objects that were of " + ObjectSet.title(held.name())
                                        + " stay, since data may depend on them")
                        .seen(kept.stream()
                                .collect(Collectors.groupingBy(
                                        Manifest::kind,
                                        LinkedHashMap::new,
                                        Collectors.mapping(
                                                object -> object.title()
                                                        .substring(object.kind().length() + 1),
                                                Collectors.joining(", "))))
                                .entrySet()
                                .stream()
                                .map(kind -> kind.getValue() + " (" + kind.getKey() + ")")
                                .collect(Collectors.joining("\n")))
                        .fix("once nothing needs them, remove them with `kubectl delete`")));
        return ObjectSets.report(remark);
    }
}
