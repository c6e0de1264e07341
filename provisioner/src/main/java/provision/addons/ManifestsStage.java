package provision.addons;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.TextFile;
import provision.plan.Work;

/**
 * Applies the user's charts and Kubernetes objects.
 *
 * @param sets the objects that the playbook lists, and those that the inventory does
 */
public record ManifestsStage(List<ObjectSet> sets) implements Stage {
    public static final String NAME = "manifests";

    /** The name of the set that a playbook of this file name lists. */
    public static String setOf(String playbook) {
        return NAME + "-" + TextFile.sha256(playbook).substring(0, 8);
    }

    /** With one more set, unless that is empty or it has one of that name. */
    public ManifestsStage with(String name, List<Manifest> objects) {
        return objects.isEmpty() || sets.stream().anyMatch(set -> set.name().equals(name))
                ? this
                : new ManifestsStage(Stream.concat(
                                sets.stream(),
                                Stream.of(new ObjectSet(name, ObjectSet.Owner.MANIFESTS, objects, List.of(), null)))
                        .toList());
    }

    public List<Manifest> objects() {
        return sets.stream().flatMap(set -> set.objects().stream()).toList();
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String summary() {
        return "Applies your charts and Kubernetes YAML";
    }

    @Override
    public Set<Role> roles() {
        return Set.of();
    }

    @Override
    public List<Need> needs() {
        return List.of(Need.any("control-plane"));
    }

    @Override
    public List<Installable> parts() {
        return List.copyOf(sets);
    }

    @Override
    public Work describe(Site site, Machine host) {
        return WithinLimit.work(
                site, host, "apply your objects", limit -> limit.apply(ObjectSets.ofUser(site), limit.podsCanRun()));
    }
}
