package provision.journal;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import provision.engine.Event;
import provision.engine.Result;
import provision.engine.Task;

/**
 * One run as its folder tells it. Times are milliseconds since its first line, and never go back.
 *
 * @param mode as in the journal's first line; empty, like the command, if that line is lost
 * @param length the time of the last line
 * @param exit null if the run was killed or is still going
 * @param stages in the playbook's order, with those that were planned and never reached
 * @param attempts in the order in which they ended, the unfinished ones last
 * @param unreadableLines how many lines of the journal were torn or damaged
 */
public record RecordedRun(
        int number,
        Path folder,
        String command,
        String mode,
        Instant began,
        long length,
        @Nullable Integer exit,
        List<String> stages,
        List<Attempt> attempts,
        List<Activity> activities,
        List<Event.Found> findings,
        List<Event.Changed> changes,
        int unreadableLines,
        boolean clockSteppedBack,
        LogTail log) {

    /**
     * A task from its start to a result. A later verdict on it, such as a service's death, is another, of no length.
     *
     * @param result null if it never ended; it then lasts to the journal's last line
     */
    public record Attempt(
            Task task, long start, long end, @Nullable Result result, String reason) {
        public long took() {
            return end - start;
        }
    }

    /** Something that took time within a task. A wait ends where it was last reported, which is before its true end. */
    public record Activity(Kind kind, Task task, long start, long end, String description, long bytes) {
        public long took() {
            return end - start;
        }
    }

    /** What an activity is. */
    public enum Kind {
        UPLOAD,
        DOWNLOAD,
        WAIT
    }
}
