package provision.engine;

/** How a run ended, with its exit code. */
public enum Outcome {
    DONE(0),
    FAILED(1),
    /** The operator did not agree to the command's question. */
    DECLINED(2),
    REFUSED(3),
    /** Another run holds the hosts. */
    HELD(4),
    /** A dry run with {@code --exit-code} has found something to change. */
    WOULD_CHANGE(5),

    INTERRUPTED(130);

    private final int exitCode;

    Outcome(int exitCode) {
        this.exitCode = exitCode;
    }

    public int exitCode() {
        return exitCode;
    }

    public static boolean isSuccess(int exitCode) {
        return exitCode == DONE.exitCode || exitCode == WOULD_CHANGE.exitCode;
    }
}
