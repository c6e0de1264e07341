package provision.plan;

import java.util.List;
import provision.diagnostic.Finding;

/** A procedure that only looks, by its checks, at whichever hosts answer. What would stop another is a warning here. */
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
