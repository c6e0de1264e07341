package provision.stages;

import java.util.List;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** A kernel module that is loaded or built in. */
record KernelModule(String name) implements Resource {
    @Override
    public List<Probe<?>> probes() {
        return List.of(probe());
    }

    private Probe<String> probe() {
        return Probe.text(Script.of("module", name));
    }

    @Override
    public List<Change> compare(Observations seen) {
        return seen.known(probe(), "the module " + name).isPresent()
                ? List.of()
                : List.of(Change.of("load the kernel module " + name, Script.of("load-module", name)));
    }
}
