package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.inventory.OwnTemplate;
import provision.kube.Documents;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.plan.Work;

/**
 * What {@code verify} does to prove the add-ons by use: it applies each one's proof.yaml, and runs its proof.sh until
 * that passes.
 *
 * @param name that of the test pods' Service, with which every object's begins
 * @param images of the test pods, by node
 */
public record Proofs(Site site, String name, Map<String, String> images) {
    /** Each gets a pod more, so a large cluster is sampled. */
    private static final int MOST_NODES = 10;

    private static final Duration PATIENCE = Duration.ofSeconds(150);

    /** Cilium and Calico are held to the same proof as the enforcer. */
    private List<AddOn> proved(Predicate<String> installed) {
        return site.blueprint().all(ObjectSet.class).stream()
                .filter(set -> installed.test(set.name()))
                .flatMap(set -> Stream.ofNullable(set.addOn()))
                .map(addOn -> addOn.isNetwork() ? AddOn.find(AddOn.ENFORCER).orElseThrow() : addOn)
                .toList();
    }

    /** A template is rendered once for each node. Objects that come out with one name count once. */
    public List<Map<String, Object>> objects(Predicate<String> installed) {
        Map<String, Map<String, Object>> objects = new LinkedHashMap<>();
        List<String> nodes = images.keySet().stream().limit(MOST_NODES).toList();
        for (AddOn addOn : proved(installed)) {
            addOn.file("proof.yaml")
                    .ifPresent(file -> nodes.forEach(node -> {
                        Map<String, Object> variables = Documents.merge(
                                site.cluster().addOns().values(),
                                Documents.map(
                                        "name",
                                        name,
                                        "node",
                                        node,
                                        "index",
                                        (long) nodes.indexOf(node),
                                        "image",
                                        images.getOrDefault(node, "")));
                        for (String part : OwnTemplate.render(file, variables).split("(?m)^---$", -1)) {
                            Map<String, Object> object = Documents.merge(
                                    Documents.fromYaml(part).orElseThrow(),
                                    Map.of(
                                            "metadata",
                                            Map.of(
                                                    "namespace",
                                                    "kube-system",
                                                    "labels",
                                                    Map.of("provision/verify", name + "-proof"))));
                            objects.putIfAbsent(new Manifest(Documents.tree(object), null).identity(), object);
                        }
                    }));
        }
        return List.copyOf(objects.values());
    }

    public Work work(Predicate<String> installed) {
        Work work = Work.NONE;
        for (AddOn addOn : proved(installed)) {
            JsonNode proof = addOn.descriptor().path("proof");
            Probe<String> script = Probe.text(addOn.script(
                            "proof.sh",
                            Stream.concat(Stream.of(name), images.keySet().stream())
                                    .toList()))
                    .within(Duration.ofSeconds(60))
                    .viaApi();
            work = work.expect(Expectation.on(
                            proof.path("what").asText(),
                            script,
                            answer -> answer.fold(
                                    remark -> remark.isEmpty()
                                            ? List.of()
                                            : List.of(Finding.info("add-on-unproven", "could not try " + addOn.name())
                                                    .seen(remark)
                                                    .fix("none is needed, if that is as you mean it")),
                                    why -> List.of(Finding.error(
                                                    "add-on-broken",
                                                    proof.path("failure").asText())
                                            .seen(why)
                                            .from(addOn.origin(site.cluster()))
                                            .fix(proof.path("fix").asText()))))
                    .within(PATIENCE));
        }
        return work;
    }
}
