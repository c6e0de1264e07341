package provision.inventory;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Hosts, groups and variables as Ansible reads them. */
public final class Inventory {
    private Inventory() {}

    public static Inventory read(List<Path> sources, List<String> extraVars) {
        throw new UnsupportedOperationException();
    }

    public Set<String> select(String limitPattern) {
        throw new UnsupportedOperationException();
    }
}
