package provision.diagnostic;

import org.jspecify.annotations.Nullable;

/**
 * One failure or remark, from bad YAML to a dead daemon.
 *
 * @param id the check's public name
 * @param host the inventory name, or null for what concerns the whole cluster
 * @param message a headline that stands alone; it leaves the host out, so that equal findings can be grouped
 * @param evidence what was measured, possibly several lines
 * @param then the command to run once the fix is made; null lets the report name the usual one
 * @param waived whether {@code --skip-check} named it: still shown, no longer blocking
 */
public record Finding(
        String id,
        Severity severity,
        @Nullable String host,
        String message,
        String evidence,
        @Nullable Origin from,
        String fix,
        @Nullable String then,
        boolean waived) {

    public static Finding error(String id, String message) {
        return of(id, Severity.ERROR, message);
    }

    public static Finding warning(String id, String message) {
        return of(id, Severity.WARNING, message);
    }

    public static Finding unknown(String id, String message) {
        return of(id, Severity.UNKNOWN, message);
    }

    public static Finding info(String id, String message) {
        return of(id, Severity.INFO, message);
    }

    public static Finding of(String id, Severity severity, String message) {
        return new Finding(id, severity, null, message, "", null, "", null, false);
    }

    public Finding on(@Nullable String name) {
        return new Finding(id, severity, name, message, evidence, from, fix, then, waived);
    }

    public Finding seen(String measured) {
        return new Finding(id, severity, host, message, measured, from, fix, then, waived);
    }

    public Finding from(@Nullable Origin origin) {
        return new Finding(id, severity, host, message, evidence, origin, fix, then, waived);
    }

    public Finding fix(String remedy) {
        return new Finding(id, severity, host, message, evidence, from, remedy, then, waived);
    }

    public Finding then(String command) {
        return new Finding(id, severity, host, message, evidence, from, fix, command, waived);
    }

    /** A waived error is reported as a warning. */
    public Finding waive() {
        Severity lowered = severity == Severity.ERROR ? Severity.WARNING : severity;
        return new Finding(id, lowered, host, message, evidence, from, fix, then, true);
    }

    /** The warning for an error that a run goes on past, with a remark after its headline. Anything else stays. */
    public Finding lowered(String remark) {
        return blocks()
                ? new Finding(id, Severity.WARNING, host, message + remark, evidence, from, fix, null, false)
                : this;
    }

    public boolean blocks() {
        return severity == Severity.ERROR;
    }
}
