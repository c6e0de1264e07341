package provision.addons;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.cluster.Cluster;
import provision.components.node.OwnImages;
import provision.plan.Footprint;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.TextFile;

/**
 * Objects that are applied, waited for and pruned together.
 *
 * @param name also that of its record in the cluster
 * @param delivered the images of its pods that every node is given
 * @param addOn what it was rendered from, if it is ours
 */
public record ObjectSet(
        String name,
        Owner owner,
        List<Manifest> objects,
        List<String> delivered,
        @Nullable AddOn addOn) implements Installable {
    /** Who describes it. */
    public enum Owner {
        ADD_ON,
        CHART,
        MANIFESTS
    }

    /** What findings call the set of this name. */
    static String title(String name) {
        return name.startsWith("chart-")
                ? "the chart " + name.substring("chart-".length())
                : name.startsWith("manifests") ? "the manifests" : "the add-on " + name;
    }

    String title() {
        return title(name);
    }

    /** Without a chart's hooks, which run only when it changes. */
    List<Manifest> lasting() {
        return objects.stream().filter(object -> object.hooks().isEmpty()).toList();
    }

    /** Changes whenever a description does. */
    String digest() {
        return TextFile.sha256(objects.stream().map(Manifest::digest).collect(Collectors.joining()))
                .substring(0, 16);
    }

    /** As containerd names them. */
    public List<String> namedImages() {
        return objects.stream()
                .flatMap(object -> Containers.of(object.object()))
                .map(Containers::image)
                .distinct()
                .toList();
    }

    /** With these images on every node, its pods ask no registry for them. */
    public ObjectSet delivering(List<String> images, Cluster cluster) {
        return new ObjectSet(
                name,
                owner,
                objects.stream()
                        .map(object -> object.edited(tree -> Containers.of(tree)
                                .filter(container -> images.contains(Containers.image(container)))
                                .forEach(container -> container
                                        .put("image", OwnImages.forPods(cluster, Containers.image(container)))
                                        .put("imagePullPolicy", "IfNotPresent"))))
                        .toList(),
                images,
                addOn);
    }

    @Override
    public List<String> images() {
        return addOn == null
                ? delivered
                : Stream.concat(addOn.images().stream(), delivered.stream()).toList();
    }

    @Override
    public List<String> documents() {
        return addOn == null ? List.of() : addOn.documents();
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        return addOn == null ? Footprint.NONE : addOn.footprint(site, host);
    }
}
