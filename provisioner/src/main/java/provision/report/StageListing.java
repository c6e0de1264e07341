package provision.report;

import java.util.List;
import org.jspecify.annotations.Nullable;
import provision.engine.Result;

/**
 * One entry of {@code provision stages}.
 *
 * @param groups empty for a stage that runs once for the whole cluster
 * @param results the last result of each of its tasks; none without an inventory
 */
public record StageListing(
        String name, String summary, List<String> groups, List<String> needs, List<LastResult> results) {
    /** The host is null for the whole cluster, and the result is null if the task never ran. */
    public record LastResult(
            @Nullable String host, @Nullable Result result) {}
}
