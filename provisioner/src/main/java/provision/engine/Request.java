package provision.engine;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import provision.cluster.Cluster;
import provision.diagnostic.Finding;
import provision.plan.Blueprint;
import provision.plan.Check;
import provision.plan.Procedure;
import provision.plan.Stage;

/**
 * What to run.
 *
 * @param inventoryFindings what reading the inventory found; an error among them fails preflight
 * @param stages the playbook's stages, in order
 * @param hosts the inventory names within {@code --limit}
 * @param selected which tasks run: all of them, those of {@code --stage}, or those that {@code retry} repeats
 * @param named whether the user picked the stages, so that {@code verify} runs even if nothing changed
 * @param waivers the ids given to {@code --skip-check}
 * @param consent puts the procedure's question to the operator
 */
public record Request(
        Cluster cluster,
        Blueprint blueprint,
        List<Finding> inventoryFindings,
        List<Stage> stages,
        List<Check> preflight,
        Mode mode,
        Set<String> hosts,
        Predicate<Task> selected,
        boolean named,
        Set<String> waivers,
        int forks,
        Procedure procedure,
        Predicate<String> consent,
        Typed typed) {

    /** Whether nothing may be downloaded or built. */
    public boolean offline() {
        return mode == Mode.STATUS || procedure.binaries() != Procedure.Binaries.WANTED;
    }

    /** How far a run goes. Only {@link #APPLY} changes hosts. */
    public enum Mode {
        PREFLIGHT,
        DRY_RUN,
        STATUS,
        /** How a command reports that gathers what it shows by preflight alone. The engine is never given it. */
        LOOK,
        APPLY
    }
}
