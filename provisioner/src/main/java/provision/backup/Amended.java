package provision.backup;

import java.util.List;
import java.util.stream.Stream;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;
import provision.plan.Wrapper;

/**
 * A stage of the playbook within a restore. It has no rollout: what served when the run began has been stopped since,
 * and must start together.
 */
record Amended(Stage stage, List<Need> more, Edit edit) implements Wrapper {
    Amended(Stage stage, Need... more) {
        this(stage, List.of(more), (site, host, work) -> work);
    }

    @FunctionalInterface
    interface Edit {
        Work apply(Site site, Machine host, Work work);
    }

    Amended with(Edit other) {
        return new Amended(stage, more, other);
    }

    @Override
    public List<Need> needs() {
        return Stream.concat(stage.needs().stream(), more.stream()).toList();
    }

    @Override
    public Work describe(Site site, Machine host) {
        return edit.apply(site, host, stage.describe(site, host));
    }
}
