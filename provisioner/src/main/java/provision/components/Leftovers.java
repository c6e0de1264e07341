package provision.components;

import java.util.List;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** Files that we made, and that the inventory no longer wants. */
public final class Leftovers {
    private Leftovers() {}

    /** Those whose paths the script prints. */
    public static Resource listedBy(String name, Script script) {
        return Resource.of(name, Probe.text(script), text -> {
            List<String> paths = text.orElse("").lines().toList();
            return paths.isEmpty() ? List.of() : List.of(removal(paths));
        });
    }

    public static Change removal(List<String> paths) {
        return Change.of("remove " + String.join(", ", paths), Script.of("retire-file", paths))
                .writing(paths.get(0), "");
    }
}
