package provision.engine;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Progress;
import provision.diagnostic.Finding;

/** What a run tells its listener, one event at a time. */
public sealed interface Event {
    /** A finding, in "preflight" or in a stage. */
    record Found(String stage, Finding finding) implements Event {}

    /** Preflight has passed, and these tasks follow, in the playbook's order. */
    record Planned(List<Task> tasks) implements Event {}

    /**
     * How far a large file is on its way to a host. It comes a few times a second, and once with {@code ended}.
     *
     * @param description that of the change which sends it
     * @param total in bytes, like {@code done}; 0 if it is not known
     */
    record Sending(String stage, String host, String description, long done, long total, Duration took, boolean ended)
            implements Event {}

    /** A script is about to run on a host: its name and arguments, on one line. Probes change nothing. */
    record Command(String host, String line, boolean probe) implements Event {}

    /** Preflight or a stage has begun on a host; the host is null for a stage of the whole cluster. */
    record Started(String stage, @Nullable String host) implements Event {}

    /** One change that was made, or in a dry run would be. The diff is empty unless a plain text file changes. */
    record Changed(String stage, @Nullable String host, String description, String diff) implements Event {}

    /** A wait that is taking a while, with what it last saw. */
    record Waiting(String stage, @Nullable String host, String description, Duration waited) implements Event {}

    /** Preflight or a stage has ended on a host. The reason says why it was blocked or skipped. */
    record Finished(String stage, @Nullable String host, Result result, Duration took, String reason)
            implements Event {}

    /** The controller is obtaining a binary or an image. */
    record Fetching(Progress progress) implements Event {}
}
