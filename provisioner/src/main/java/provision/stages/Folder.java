package provision.stages;

import java.util.List;
import java.util.Optional;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** A folder with a mode. */
final class Folder {
    private Folder() {}

    static Resource of(String path, String mode) {
        return Resource.of(
                path,
                Probe.text(Script.of("directory", path)),
                held -> held.equals(Optional.of(mode))
                        ? List.of()
                        : List.of(Change.of(
                                        (held.isEmpty() ? "create " : "change ") + path + " with mode " + mode,
                                        Script.of("make-directory", path, mode))
                                .creating(held.isEmpty())));
    }
}
