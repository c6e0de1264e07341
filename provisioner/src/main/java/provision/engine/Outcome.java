package provision.engine;

/** How a run ended, with its exit code. */
public enum Outcome {
    DONE(0),
    FAILED(1),
    REFUSED(3),
    INTERRUPTED(130);

    private final int exitCode;

    Outcome(int exitCode) {
        this.exitCode = exitCode;
    }

    public int exitCode() {
        return exitCode;
    }
}
