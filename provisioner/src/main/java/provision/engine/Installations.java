package provision.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import provision.artifacts.Holdings;
import provision.artifacts.Releases;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * Which releases the surveyed hosts have, so that a newer provision does not bring its own defaults to a cluster.
 *
 * @param findings errors for the hosts that could not say
 */
record Installations(Map<Machine, Holdings> hosts, List<Finding> findings) {
    static final Installations NONE = new Installations(Map.of(), List.of());

    static Installations observe(Survey survey, Parallel parallel) throws InterruptedException {
        Site site = survey.site();
        if (site.cluster().artifactsDir() != null) {
            return NONE;
        }
        Fleet fleet = new Fleet(site, survey.shells(), new Brake(), null, event -> {});
        Map<Machine, Holdings> hosts = new ConcurrentHashMap<>();
        List<Machine> members = site.machines().values().stream()
                .filter(host -> host.record().isPresent())
                .toList();
        Map<Machine, List<Finding>> failures = parallel.map(members, host -> {
            Probe<Holdings> probe = Holdings.probe(host::binary);
            try {
                fleet.ask(host, probe)
                        .known("the versions that are installed")
                        .ifPresent(held -> hosts.put(host, held));
                return List.of();
            } catch (Failure failure) {
                return failure.findings().stream()
                        .map(finding -> finding.on(host.name()))
                        .toList();
            }
        });
        return new Installations(
                hosts, failures.values().stream().flatMap(List::stream).toList());
    }

    /** False while an upgrade is unfinished, or has reached only some hosts: that one ends before another begins. */
    boolean settled(Releases releases, Predicate<String> fromRelease) {
        return hosts.values().stream().allMatch(held -> held.goals().isEmpty())
                && releases.all().stream()
                        .allMatch(release -> hosts.values().stream()
                                        .flatMap(held -> Holdings.running(release, List.of(held), fromRelease).stream())
                                        .distinct()
                                        .count()
                                <= 1);
    }

    Map<String, List<Holdings>> byArchitecture() {
        Map<String, List<Holdings>> grouped = new HashMap<>();
        hosts.forEach((host, held) -> grouped.computeIfAbsent(host.facts().arch(), arch -> new ArrayList<>())
                .add(held));
        return grouped;
    }
}
