package provision.plan;

import java.util.List;
import java.util.Map;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;

/** A preflight check: what to observe on each host within the limit, and a pure function from that to findings. */
public interface Check {
    default List<Probe<?>> probes(Site site, Machine host) {
        return List.of();
    }

    /** Judges one host. The engine puts the host's name on the findings. */
    default List<Finding> judge(Site site, Machine host, Observations seen) {
        return List.of();
    }

    /** Judges what only shows across hosts. */
    default List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return List.of();
    }
}
