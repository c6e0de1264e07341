package provision.artifacts;

import java.util.Locale;

/**
 * How far the work on one file has come.
 *
 * @param total in bytes, like {@code done}; 0 if it is not known
 * @param note why it is retried, or what is being done
 */
public record Progress(String subject, State state, long done, long total, String note) {
    /** Whatever has started ends as done or failed. */
    public enum State {
        STARTED,
        RUNNING,
        RETRYING,
        DONE,
        FAILED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
