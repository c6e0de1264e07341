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
        rounds(checks, seen, findings);
        parallel.map(checks, check -> guarded(() -> check.judgeTogether(site, seen)))
                .values()
                .forEach(findings::addAll);
        checks.forEach(check -> findings.addAll(guarded(() -> check.rehearse(site, seen, fleet::rehearse))));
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

    /** The checks' first rounds travel together, and so on. A host that stops answering is not asked again. */
    private void rounds(List<Check> checks, Map<String, Observations> seen, List<Finding> findings)
            throws InterruptedException {
        Set<String> lost = new HashSet<>(site.targets());
        lost.removeAll(seen.keySet());
        int most =
                checks.stream().mapToInt(check -> check.rounds().size()).max().orElse(0);
        for (int number = 0; number < most; number++) {
            Map<String, List<Probe<?>>> probes = round(number, checks, Map.copyOf(seen));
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
    }

    private Map<String, List<Probe<?>>> round(int number, List<Check> checks, Map<String, Observations> seen) {
        Map<String, List<Probe<?>>> probes = new HashMap<>();
        checks.stream()
                .flatMap(check -> check.rounds().stream().skip(number).limit(1))
                .forEach(round -> round.probes(site, seen)
                        .forEach((host, more) -> probes.computeIfAbsent(host, name -> new ArrayList<>())
                                .addAll(more)));
        return probes;
    }

    private static List<Finding> guarded(Supplier<List<Finding>> check) {
        try {
            return check.get();
        } catch (Failure failure) {
            return failure.findings();
        }
    }
}
