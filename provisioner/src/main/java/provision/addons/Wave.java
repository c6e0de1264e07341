package provision.addons;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The order in which objects are applied. */
enum Wave {
    /** What other objects live in or are of. */
    DEFINITIONS,
    BUILT_IN,
    /** Of a kind that a CustomResourceDefinition defines. Its webhook may have to run first. */
    CUSTOM;

    /** What other objects refer to. The rest follow in the order in which their kinds first appear. */
    private static final List<String> FIRST = List.of(
            "Namespace",
            "CustomResourceDefinition",
            "PriorityClass",
            "RuntimeClass",
            "StorageClass",
            "ResourceQuota",
            "LimitRange",
            "ServiceAccount",
            "Secret",
            "ConfigMap",
            "ClusterRole",
            "Role",
            "ClusterRoleBinding",
            "RoleBinding",
            "Service",
            "DaemonSet",
            "Deployment",
            "StatefulSet");

    private static final Pattern OWN_GROUP = Pattern.compile(
            "[^.]*|(rbac\\.authorization|networking|storage|scheduling|node|apiregistration|admissionregistration|coordination|discovery|flowcontrol\\.apiserver)\\.k8s\\.io");

    /** Keeps a probe's argument far below the kernel's limit. */
    private static final int PER_PROBE = 100;

    static Wave of(Manifest object) {
        return FIRST.subList(0, 2).contains(object.kind())
                ? DEFINITIONS
                : OWN_GROUP.matcher(object.group()).matches() ? BUILT_IN : CUSTOM;
    }

    static List<Manifest> inOrder(Collection<Manifest> objects) {
        return objects.stream()
                .sorted(Comparator.comparing(Wave::of)
                        .thenComparingInt(
                                object -> FIRST.contains(object.kind()) ? FIRST.indexOf(object.kind()) : FIRST.size()))
                .toList();
    }

    /** As many as can be asked for at once. kubectl fails as a whole on a kind that is yet to be defined, or is no more. */
    static List<List<Manifest>> batches(Collection<Manifest> objects, boolean kindByKind) {
        List<List<Manifest>> batches = new ArrayList<>();
        for (List<Manifest> alike : inOrder(objects).stream()
                .collect(Collectors.groupingBy(
                        object -> kindByKind || of(object) == CUSTOM ? object.apiVersion() + " " + object.kind() : "",
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()) {
            for (int from = 0; from < alike.size(); from += PER_PROBE) {
                batches.add(alike.subList(from, Math.min(alike.size(), from + PER_PROBE)));
            }
        }
        return batches;
    }

    List<Manifest> among(ObjectSet set) {
        return set.lasting().stream().filter(object -> of(object) == this).toList();
    }

    /** What applies these of a set's objects. */
    static List<Applied> resources(ObjectSet set, List<Manifest> objects) {
        boolean named = set.owner() == ObjectSet.Owner.MANIFESTS;
        return batches(objects, named).stream()
                .map(some -> new Applied(
                        named ? some.stream().map(Manifest::title).collect(Collectors.joining(", ")) : set.title(),
                        some,
                        set.owner()))
                .toList();
    }
}
