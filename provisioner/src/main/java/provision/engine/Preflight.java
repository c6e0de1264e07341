package provision.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Runs every check on every host within the limit, in one round trip for each, then the further rounds. */
record Preflight(Site site, Fleet fleet, Parallel parallel) {
    List<Finding> run(List<Check> checks) throws InterruptedException {
        Map<String, Observations> seen = new ConcurrentHashMap<>();
        List<Finding> findings = new ArrayList<>();
        parallel.map(site.targeted(), host -> examine(host, checks, seen))
                .values()
                .forEach(findings::addAll);
        Map<Check, Map<String, Observations>> complete = new HashMap<>();
        for (Check check : checks) {
            complete.put(check, rounds(check, seen, findings));
        }
        parallel.map(checks, check -> guarded(() -> check.judgeTogether(site, complete.getOrDefault(check, seen))))
                .values()
                .forEach(findings::addAll);
        return findings.stream().distinct().toList();
    }

    private List<Finding> examine(Machine host, List<Check> checks, Map<String, Observations> all) {
        List<Finding> findings = guarded(() -> {
            Observations seen = fleet.observe(
                    host,
                    Stream.concat(
                                    checks.stream().flatMap(check -> check.sweep().stream()),
                                    checks.stream().flatMap(check -> check.probes(site, host).stream()))
                            .toList());
            all.put(host.name(), seen);
            return checks.stream()
                    .flatMap(check -> guarded(() -> check.judge(site, host, seen)).stream())
                    .toList();
        });
        return findings.stream().map(finding -> finding.on(host.name())).toList();
    }

    /** A host that stops answering is reported once, and not asked again. */
    private Map<String, Observations> rounds(Check check, Map<String, Observations> first, List<Finding> findings)
            throws InterruptedException {
        Map<String, Observations> seen = new ConcurrentHashMap<>(first);
        Set<String> lost = new HashSet<>(site.targets());
        lost.removeAll(first.keySet());
        for (Check.Round round : check.rounds()) {
            Map<String, List<Probe<?>>> probes = round.probes(site, Map.copyOf(seen));
            List<Machine> asked = site.machines().values().stream()
                    .filter(host -> probes.containsKey(host.name()) && !lost.contains(host.name()))
                    .toList();
            Map<Machine, List<Finding>> failures = parallel.map(
                    asked,
                    host -> guarded(() -> {
                        Observations more = fleet.observe(host, probes.getOrDefault(host.name(), List.of()));
                        seen.merge(host.name(), more, Observations::and);
                        return List.of();
                    }));
            failures.forEach((host, failure) -> {
                if (!failure.isEmpty()
                        && lost.add(host.name())
                        && site.targets().contains(host.name())) {
                    failure.forEach(finding -> findings.add(finding.on(host.name())));
                }
            });
        }
        return seen;
    }

    private static List<Finding> guarded(Supplier<List<Finding>> check) {
        try {
            return check.get();
        } catch (Failure failure) {
            return failure.findings();
        }
    }
}
