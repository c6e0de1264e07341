package provision.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Runs every check on every host within the limit, in one round trip for each. */
record Preflight(Site site, Fleet fleet, Parallel parallel) {
    List<Finding> run(List<Check> checks) throws InterruptedException {
        Map<String, Observations> seen = new ConcurrentHashMap<>();
        List<Finding> findings = new ArrayList<>();
        parallel.map(site.targeted(), host -> examine(host, checks, seen))
                .values()
                .forEach(findings::addAll);
        parallel.map(checks, check -> guarded(() -> check.judgeTogether(site, seen)))
                .values()
                .forEach(findings::addAll);
        return findings.stream().distinct().toList();
    }

    private List<Finding> examine(Machine host, List<Check> checks, Map<String, Observations> all) {
        List<Finding> findings = guarded(() -> {
            Observations seen = fleet.observe(
                    host,
                    checks.stream()
                            .flatMap(check -> check.probes(site, host).stream())
                            .toList());
            all.put(host.name(), seen);
            return checks.stream()
                    .flatMap(check -> guarded(() -> check.judge(site, host, seen)).stream())
                    .toList();
        });
        return findings.stream().map(finding -> finding.on(host.name())).toList();
    }

    private static List<Finding> guarded(Supplier<List<Finding>> check) {
        try {
            return check.get();
        } catch (Failure failure) {
            return failure.findings();
        }
    }
}
