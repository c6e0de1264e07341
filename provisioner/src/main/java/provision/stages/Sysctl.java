package provision.stages;

import java.util.List;
import java.util.Optional;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** A kernel setting, as it is now. */
record Sysctl(String name, String value) implements Resource {
    @Override
    public List<Probe<?>> probes() {
        return List.of(probe());
    }

    private String path() {
        return "/proc/sys/" + name.replace('.', '/');
    }

    private Probe<String> probe() {
        return Probe.text(Script.of("sysctl", path()));
    }

    @Override
    public List<Change> compare(Observations seen) {
        return seen.known(probe(), name).equals(Optional.of(value))
                ? List.of()
                : List.of(Change.of("set " + name + " to " + value, Script.of("set-sysctl", path(), value)));
    }
}
