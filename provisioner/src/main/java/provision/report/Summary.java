package provision.report;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import provision.engine.Outcome;
import provision.engine.Request;

/**
 * How a command ended.
 *
 * @param changed the number of stage results that are {@code changed}, or in a dry run {@code would-change}
 * @param next the command to run next, if there is one
 * @param log the run's log, if it has one
 */
public record Summary(
        Request.Mode mode,
        int exitCode,
        int errors,
        int warnings,
        int changed,
        Duration took,
        @Nullable String next,
        @Nullable Path log) {
    /** Whether nothing went wrong. */
    public boolean ok() {
        return Outcome.isSuccess(exitCode);
    }
}
