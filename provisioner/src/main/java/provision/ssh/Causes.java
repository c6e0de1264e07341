package provision.ssh;

/** Puts what a library or a server said into a finding. */
final class Causes {
    private Causes() {}

    /** The innermost message of an exception. */
    static String of(Throwable error) {
        String message = error.getClass().getSimpleName();
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause.getMessage() != null && !cause.getMessage().isBlank()) {
                message = cause.getMessage();
            }
        }
        return printable(message);
    }

    /** A server's text must not steer the operator's terminal. */
    static String printable(String text) {
        return text.replace("\r", "").replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?").strip();
    }
}
