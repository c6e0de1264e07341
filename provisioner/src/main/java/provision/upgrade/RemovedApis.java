package provision.upgrade;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.addons.ObjectSets;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Version;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * Finds API versions that are in use and that the new apiserver no longer serves. Each apiserver counts the deprecated
 * ones that it has been asked for since it started, with the release that removes them.
 */
final class RemovedApis {
    private static final String ID = "upgrade-removed-api";
    private static final String APISERVER = Component.APISERVER.binary();
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");

    private RemovedApis() {}

    /** The labels of each series. */
    static Probe<List<Map<String, String>>> probe() {
        return Probe.of(
                Script.of("deprecated-apis"),
                text -> text.lines()
                        .map(line -> LABEL.matcher(line)
                                .results()
                                .collect(Collectors.toMap(label -> label.group(1), label -> label.group(2))))
                        .toList());
    }

    /** Reading the objects of manifests, charts and add-ons first has their versions counted, however lately the apiservers started. */
    static List<Probe<?>> readings(Site site) {
        return ObjectSets.resources(site).stream()
                .<Probe<?>>flatMap(resource -> resource.probes().stream())
                .toList();
    }

    static List<Finding> findings(Assessment assessment, Map<String, Observations> seen) {
        List<Finding> findings = new ArrayList<>();
        Set<String> inUse = new TreeSet<>();
        Optional<Version> goal = assessment.targeted().stream()
                .flatMap(standing -> assessment.site().version(APISERVER, standing.host()).stream()
                        .filter(next -> standing.versions(APISERVER).stream().anyMatch(now -> !now.sameMinor(next))))
                .findFirst();
        if (goal.isEmpty()) {
            return findings;
        }
        for (Machine host : assessment.site().with(Role.CONTROL_PLANE)) {
            Observation<List<Map<String, String>>> counted = host.answers(seen).get(probe());
            if (counted.isUnknown()) {
                findings.add(Finding.unknown(ID, "the apiserver could not say which deprecated APIs are in use")
                        .on(host.name())
                        .seen(counted.reason())
                        .fix("compare your clients and manifests with the release notes of "
                                + goal.get().branch()));
            }
            counted.ignoringUnknown().orElse(List.of()).stream()
                    .filter(labels -> Version.find(labels.getOrDefault("removed_release", ""))
                            .filter(removal -> removal.compareTo(goal.get()) <= 0)
                            .isPresent())
                    .forEach(labels -> inUse.add(labels.get("group") + "/" + labels.get("version") + " "
                            + labels.get("resource") + ", removed in " + labels.get("removed_release")));
        }
        if (!inUse.isEmpty()) {
            findings.add(Finding.error(
                            ID, "APIs are in use that Kubernetes " + goal.get().branch() + " does not serve")
                    .seen(String.join("\n", inUse))
                    .fix("move the clients, manifests and charts that ask for them to a newer API version. An apiserver"
                            + " remembers a request until it restarts, so then add --skip-check " + ID));
        }
        return findings;
    }
}
