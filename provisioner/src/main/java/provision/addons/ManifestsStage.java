package provision.addons;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Applies the user's Kubernetes objects. */
public record ManifestsStage(List<Manifest> objects) implements Stage {
    public static final String NAME = "manifests";

    /** What other objects live in or refer to. The rest follow in the order in which their kinds first appear. */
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

    /** Keeps a probe's argument far below the kernel's limit. */
    private static final int PER_PROBE = 100;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String summary() {
        return "Applies your Kubernetes YAML";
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
    public Work describe(Site site, Machine host) {
        Map<String, List<Manifest>> byKind = objects.stream()
                .sorted(Comparator.comparingInt(
                        object -> FIRST.contains(object.kind()) ? FIRST.indexOf(object.kind()) : FIRST.size()))
                .collect(Collectors.groupingBy(
                        object -> object.apiVersion() + " " + object.kind(), LinkedHashMap::new, Collectors.toList()));
        // Kinds are asked for apart, because kubectl fails as a whole on one whose definition is yet to be applied.
        List<Resource> resources = new ArrayList<>();
        for (List<Manifest> kind : byKind.values()) {
            for (int from = 0; from < kind.size(); from += PER_PROBE) {
                List<Manifest> some = kind.subList(from, Math.min(kind.size(), from + PER_PROBE));
                resources.add(new Applied(some.stream().map(Manifest::title).collect(Collectors.joining(", ")), some));
            }
        }
        return Work.NONE.want(resources);
    }
}
