package provision.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;

/** A resource with other changes than its own, or without its drift. */
record Adjusted(Resource resource, UnaryOperator<List<Change>> adjustment, boolean drifts) implements Resource {
    @Override
    public String name() {
        return resource.name();
    }

    @Override
    public List<Probe<?>> probes() {
        return resource.probes();
    }

    @Override
    public List<Change> compare(Observations seen) {
        return adjustment.apply(resource.compare(seen));
    }

    @Override
    public List<Finding> drift(Observations seen) {
        return drifts ? resource.drift(seen) : List.of();
    }
}
