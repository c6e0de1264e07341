package provision.stages;

import java.util.List;
import java.util.Optional;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** A folder with a mode. */
record Folder(String name, String mode) implements Resource {
    @Override
    public List<Probe<?>> probes() {
        return List.of(probe());
    }

    private Probe<String> probe() {
        return Probe.text(Script.of("directory", name));
    }

    @Override
    public List<Change> compare(Observations seen) {
        Optional<String> held = seen.known(probe(), name);
        if (held.equals(Optional.of(mode))) {
            return List.of();
        }
        return List.of(Change.of(
                        (held.isEmpty() ? "create " : "change ") + name + " with mode " + mode,
                        Script.of("make-directory", name, mode))
                .creating(held.isEmpty()));
    }
}
