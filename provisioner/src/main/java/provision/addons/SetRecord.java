package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.components.ApiObjects;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/**
 * What the cluster remembers of a set: a ConfigMap in kube-system, which a backup therefore holds.
 *
 * @param digest that of the set when it was last applied whole; "" until then
 * @param objects all that may have been applied, with nothing but their names
 */
public record SetRecord(String name, String digest, List<String> images, List<Manifest> objects) {
    private static final String LABEL = "provision/set";

    /** By the name of their set. */
    public static final Probe<Map<String, SetRecord>> ALL = Kubectl.get(
                    "/api/v1/namespaces/kube-system/configmaps?labelSelector=provision%2Fset")
            .map(list -> Documents.elements(list.path("items"))
                    .map(item -> parse(item.path("data")))
                    .collect(Collectors.toMap(SetRecord::name, record -> record, (one, copy) -> one, TreeMap::new)));

    /** Whether it is an add-on, and has the object, given as "namespace/kind/name" in lower case. */
    public boolean isAddOnWith(String title) {
        return ObjectSet.title(name).startsWith("the add-on ")
                && objects.stream()
                        .anyMatch(object ->
                                title.equalsIgnoreCase(object.namespace() + "/" + object.kind() + "/" + object.name()));
    }

    static SetRecord none(String name) {
        return new SetRecord(name, "", List.of(), List.of());
    }

    private static SetRecord parse(JsonNode data) {
        return new SetRecord(
                data.path("name").asText(),
                data.path("digest").asText(),
                data.path("images").asText().lines().toList(),
                data.path("objects")
                        .asText()
                        .lines()
                        .map(line -> line.split(" ", 4))
                        .map(words -> new Manifest(
                                Documents.tree(ApiObjects.object(
                                        words[0],
                                        words[1],
                                        Documents.map(
                                                "name", words[3], "namespace", words[2].equals("-") ? "" : words[2]))),
                                null))
                        .toList());
    }

    private static String lines(List<Manifest> objects) {
        return objects.stream()
                .map(object -> String.join(
                                " ",
                                object.apiVersion(),
                                object.kind(),
                                object.namespace().isEmpty() ? "-" : object.namespace(),
                                object.name())
                        + "\n")
                .distinct()
                .sorted()
                .collect(Collectors.joining());
    }

    /** The titles of the sets that the cluster has in another form. */
    public static List<String> outdated(Site site, Map<String, SetRecord> records) {
        return site.blueprint().all(ObjectSet.class).stream()
                .filter(set -> set.owner() != ObjectSet.Owner.MANIFESTS)
                .filter(set -> records.containsKey(set.name())
                        && !records.get(set.name()).digest().equals(set.digest()))
                .map(ObjectSet::title)
                .toList();
    }

    SetRecord with(List<Manifest> more) {
        return new SetRecord(
                name,
                digest,
                images,
                Stream.concat(objects.stream(), more.stream()).toList());
    }

    /** Nothing, if the cluster has this record already. One without objects is deleted. */
    Work replacing(SetRecord held, Machine host) {
        if (digest.equals(held.digest)
                && images.equals(held.images)
                && lines(objects).equals(lines(held.objects))) {
            return Work.NONE;
        }
        String configMap = "provision-set-" + name;
        Script script = objects.isEmpty()
                ? Script.of(
                        "kubectl", "delete", "configmap", configMap, "--namespace=kube-system", "--ignore-not-found")
                : Script.of("manifest-apply");
        return Work.NONE.record(
                host,
                Change.of("record the objects of " + ObjectSet.title(name), script)
                        .reading(
                                objects.isEmpty()
                                        ? ""
                                        : Documents.json(ApiObjects.object(
                                                "v1",
                                                "ConfigMap",
                                                ApiObjects.inKubeSystem(configMap, Map.of(LABEL, "1")),
                                                "data",
                                                Documents.map(
                                                        "name",
                                                        name,
                                                        "digest",
                                                        digest,
                                                        "images",
                                                        String.join("\n", images),
                                                        "objects",
                                                        lines(objects)))))
                        .viaApi());
    }
}
