package provision.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Applies the user's Kubernetes objects. */
record ManifestsStage(List<Manifest> objects) implements Stage {
    static final String NAME = "manifests";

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
        List<Resource> resources = new ArrayList<>();
        for (List<Manifest> kind : byKind.values()) {
            for (int from = 0; from < kind.size(); from += PER_PROBE) {
                resources.add(new OfOneKind(kind.subList(from, Math.min(kind.size(), from + PER_PROBE))));
            }
        }
        return Work.NONE.want(resources);
    }

    /** Kinds are asked for apart, because kubectl fails as a whole on one whose definition is yet to be applied. */
    private record OfOneKind(List<Manifest> objects) implements Resource {
        @Override
        public String name() {
            return objects.stream().map(Manifest::title).collect(Collectors.joining(", "));
        }

        private Probe<List<JsonNode>> probe() {
            String references = Documents.json(Documents.map(
                    "apiVersion",
                    "v1",
                    "kind",
                    "List",
                    "items",
                    objects.stream().map(Manifest::reference).toList()));
            return Probe.of(Script.of("manifest-get", references), text -> {
                        JsonNode found = Documents.parse(text);
                        return found.has("items")
                                ? Documents.elements(found.path("items")).toList()
                                : List.of(found);
                    })
                    .viaApi();
        }

        @Override
        public List<Probe<?>> probes() {
            return List.of(probe());
        }

        @Override
        public List<Change> compare(Observations seen) {
            List<JsonNode> live = seen.known(probe(), name()).orElse(List.of());
            List<Change> changes = new ArrayList<>();
            for (Manifest object : objects) {
                Optional<JsonNode> held = live.stream().filter(object::is).findFirst();
                if (held.filter(object::isMetBy).isEmpty()) {
                    changes.add(Change.of(
                                    (held.isEmpty() ? "create " : "update ") + object.title(),
                                    Script.of("manifest-apply"))
                            .because(object.origin().toString())
                            .creating(held.isEmpty())
                            .writing("", object.diff(held))
                            .reading(object.signed().toString())
                            .viaApi());
                }
            }
            return changes;
        }
    }
}
