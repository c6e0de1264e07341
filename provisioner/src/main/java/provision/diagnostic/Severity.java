package provision.diagnostic;

import java.util.Locale;

/** How much a finding matters. Only {@link #ERROR} blocks a run. */
public enum Severity {
    ERROR,
    WARNING,
    /** It could not be observed: shown, and never taken for a pass. */
    UNKNOWN,
    INFO;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
