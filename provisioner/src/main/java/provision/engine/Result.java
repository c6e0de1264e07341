package provision.engine;

import java.util.Locale;

/** How a stage ended on a host. */
public enum Result {
    OK,
    CHANGED,
    WOULD_CHANGE,
    FAILED,
    BLOCKED,
    SKIPPED;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
