package provision.backup;

import java.util.List;
import java.util.Map;
import java.util.Set;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** A check, less its findings of some ids. */
record Without(Set<String> ids, Check check) implements Check {
    @Override
    public List<Probe<?>> sweep() {
        return check.sweep();
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return check.probes(site, host);
    }

    @Override
    public List<Round> rounds() {
        return check.rounds();
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        return rest(check.judge(site, host, seen));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return rest(check.judgeTogether(site, seen));
    }

    private List<Finding> rest(List<Finding> findings) {
        return findings.stream().filter(finding -> !ids.contains(finding.id())).toList();
    }
}
