package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.components.controlplane.ApiServer;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.ssh.Output;

/** A value may render, and still be one that the API refuses. So a running cluster is asked about each set that has changed. */
public final class Rehearsal implements Check {
    /** It exists in every cluster and is empty, so it stands in for a namespace that is yet to be made. */
    private static final String EMPTY = "kube-public";

    /** Other complaints, such as a webhook's, may pass once the run has applied what comes first. */
    private static final Pattern REFUSAL =
            Pattern.compile("is invalid|typed patch object|cannot be handled|no matches for kind");

    private static final Probe<String> NAMESPACES =
            Kubectl.run("get", "namespaces", "--output=jsonpath={.items[*].metadata.name}");

    private static Optional<Machine> asker(Site site) {
        return site.with(Role.CONTROL_PLANE).stream()
                .filter(host -> host.facts().served().contains(ApiServer.DAEMON.name()))
                .findFirst()
                .filter(any -> !sets(site).isEmpty());
    }

    /** The enforcer takes no values. */
    private static List<ObjectSet> sets(Site site) {
        return site.blueprint().all(ObjectSet.class).stream()
                .filter(set -> !set.name().equals(AddOn.ENFORCER))
                .toList();
    }

    /** Two sets that describe one object differently would undo each other in every run. */
    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Finding> findings = new ArrayList<>();
        Manifests.merge(
                site.blueprint().all(ObjectSet.class).stream()
                        .flatMap(set -> set.lasting().stream())
                        .filter(object -> !object.isCreatedOnly())
                        .toList(),
                List.of(),
                findings);
        return findings;
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> asker(site)
                .map(host -> Map.<String, List<Probe<?>>>of(host.name(), List.of(SetRecord.ALL, NAMESPACES)))
                .orElse(Map.of()));
    }

    @Override
    public List<Finding> rehearse(Site site, Map<String, Observations> seen, Function<Change, Output> api) {
        List<Finding> findings = new ArrayList<>();
        Observations answers = asker(site).map(host -> seen.get(host.name())).orElse(Observations.NONE);
        List<String> namespaces =
                List.of(answers.get(NAMESPACES).ignoringUnknown().orElse("").split(" ", -1));
        answers.get(SetRecord.ALL)
                .ignoringUnknown()
                .filter(any -> namespaces.contains(EMPTY))
                .ifPresent(records -> {
                    for (ObjectSet set : sets(site)) {
                        SetRecord held = records.getOrDefault(set.name(), SetRecord.none(set.name()));
                        if (!held.digest().equals(set.digest())) {
                            refusal(site, set, namespaces, api).ifPresent(findings::add);
                        }
                    }
                });
        return findings;
    }

    /** A Secret's generated values are not those that it will keep, and one that is immutable would be refused for them. */
    private static Optional<Finding> refusal(
            Site site, ObjectSet set, List<String> namespaces, Function<Change, Output> api) {

        List<Manifest> objects = Wave.BUILT_IN.among(set).stream()
                .filter(object -> !object.isSecret() || object.generated().isEmpty())
                .toList();
        List<JsonNode> tried = objects.stream()
                .map(object -> object.namespace().isEmpty() || namespaces.contains(object.namespace())
                        ? object
                        : object.edited(
                                tree -> tree.withObjectProperty("metadata").put("namespace", EMPTY)))
                .map(Manifest::signed)
                .toList();
        if (tried.isEmpty()) {
            return Optional.empty();
        }
        String complaints = api.apply(Change.of(
                                "try " + set.title(),
                                Script.of(
                                        "kubectl",
                                        "apply",
                                        "--dry-run=server",
                                        "--server-side",
                                        "--force-conflicts",
                                        "--field-manager=provision-manifests",
                                        "--validate=false",
                                        "--filename=-"))
                        .reading(Applied.list(tried)))
                .stderr()
                .lines()
                .filter(REFUSAL.asPredicate().or(line -> line.startsWith("* ")))
                .filter(line -> !line.contains("already allocated"))
                .map(line -> line.replaceFirst("Invalid value: .{200,}: ", ""))
                .collect(Collectors.joining("\n"));
        return Optional.of(
                        Finding.error("objects-refused", "the API would refuse objects of " + set.title())
                                .seen(complaints.replace(EMPTY + "/", ""))
                                .from(
                                        set.addOn() != null
                                                ? set.addOn().origin(site.cluster())
                                                : objects.stream()
                                                        .filter(object -> complaints.contains(object.name()))
                                                        .findFirst()
                                                        .orElse(objects.get(0))
                                                        .origin())
                                .fix(
                                        "correct the value behind the field that it names; if that field cannot change, delete the object first"))
                .filter(any -> !complaints.isEmpty());
    }
}
