package provision.plan;

import java.util.List;
import provision.diagnostic.Finding;

/** A procedure that only looks. By default it does so by its checks, and what would stop another is a warning. */
public interface Inspection extends Procedure {
    @Override
    default List<Stage> stages(List<Stage> playbook) {
        return List.of();
    }

    @Override
    default Binaries binaries() {
        return Binaries.NONE;
    }

    @Override
    default boolean changesHosts() {
        return false;
    }

    @Override
    default List<Finding> review(Site site, List<Finding> surveyed) {
        return surveyed.stream().map(Inspection::lowered).toList();
    }

    static Finding lowered(Finding finding) {
        return finding.lowered("");
    }
}
